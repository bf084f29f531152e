heat_template_version: 2021-04-16

description: Two resources, one after the other.

parameters:
  cidr:
    type: string
    default: 10.1.0.0/24

resources:
  first:
    type: OS::Neutron::Net

  second:
    type: OS::Neutron::Subnet
    properties:
      network: {get_resource: first}
      cidr: {get_param: cidr}
