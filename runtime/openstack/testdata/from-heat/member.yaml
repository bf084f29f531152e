heat_template_version: 2021-04-16

resources:
  net:
    type: OS::Neutron::Net

outputs:
  stack: {value: [{get_param: OS::stack_name}, {get_param: OS::stack_id}, {get_resource: net}]}
