heat_template_version: 2021-04-16
description: A small stack with one secret, for the CI recipes.

parameters:
  cidr: {type: string}
  db_password: {type: string, hidden: true}

resources:
  net:
    type: OS::Neutron::Net
  subnet:
    type: OS::Neutron::Subnet
    properties:
      network: {get_resource: net}
      cidr: {get_param: cidr}
  settings:
    type: OS::Heat::SoftwareConfig
    properties:
      config:
        list_join: ["=", [password, {get_param: db_password}]]

outputs:
  cidr:
    value: {get_attr: [subnet, cidr]}
  settings:
    value: {get_attr: [settings, config]}
