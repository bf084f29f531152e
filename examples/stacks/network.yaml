heat_template_version: 2021-04-16
description: A network that other stacks use.
parameters:
  cidr: {type: string, default: 10.0.0.0/24}
resources:
  net: {type: OS::Neutron::Net}
  subnet:
    type: OS::Neutron::Subnet
    properties:
      network: {get_resource: net}
      cidr: {get_param: cidr}
outputs:
  subnet_id: {value: {get_resource: subnet}}
