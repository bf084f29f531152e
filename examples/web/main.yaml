heat_template_version: 2021-04-16
description: A network with a group of web servers on it.

parameters:
  servers:
    type: number
    default: 2
    constraints:
      - range: {min: 1, max: 20}
  image:
    type: string
    default: cirros
  flavor:
    type: string
    default: m1.tiny

resources:
  net:
    type: OS::Neutron::Net
  subnet:
    type: OS::Neutron::Subnet
    properties:
      network: {get_resource: net}
      cidr: 10.20.0.0/24
  http:
    type: OS::Neutron::SecurityGroup
    properties:
      rules:
        - {protocol: tcp, port_range_min: 80, port_range_max: 80}
  web:
    type: OS::Heat::ResourceGroup
    properties:
      count: {get_param: servers}
      resource_def:
        type: server.yaml
        properties:
          image: {get_param: image}
          flavor: {get_param: flavor}
          network: {get_resource: net}
          subnet: {get_resource: subnet}
          security_group: {get_resource: http}

outputs:
  addresses:
    description: The address of each server.
    value: {get_attr: [web, address]}
