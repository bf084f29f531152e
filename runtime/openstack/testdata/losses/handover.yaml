heat_template_version: 2021-04-16

description: A port, a key pair and a rule that make way for successors, of which Neutron and Nova refuse two.

parameters:
  address: {type: string, default: ""}

conditions:
  changed: {not: {equals: [{get_param: address}, ""]}}

resources:
  port:
    type: OS::Neutron::Port
    properties:
      network: private
      fixed_ips: {if: [changed, [{ip_address: {get_param: address}}]]}
      replacement_policy: {if: [changed, REPLACE_ALWAYS, AUTO]}
      value_specs: {if: [changed, {no_such_field: 1}]}

  key:
    type: OS::Nova::KeyPair
    properties:
      name: handover
      save_private_key: true
      public_key: {if: [changed, ssh-rsa AAAAB3NzaC1yc2EAAAABAQAAAAEB]}  # well formed, with numbers that Nova refuses

  group:
    type: OS::Neutron::SecurityGroup

  rule:
    type: OS::Neutron::SecurityGroupRule
    properties:
      security_group: {get_resource: group}
      protocol: icmp
      description: {if: [changed, second, first]}

outputs:
  port: {value: {get_resource: port}}
  address: {value: {get_attr: [port, fixed_ips, 0, ip_address]}}
  key: {value: {get_attr: [key, show, public_key]}}
