package lsp

// shop is a small project that most tests start from.
const shop = `
-- hotc.yaml --
version: 1
stacks:
  shop: {template: main.yaml, environments: [env.yaml], parameters: {size: 3}}
-- env.yaml --
resource_registry:
  Shop::Web: Shop::Node
  Shop::Node: lib/node.yaml
  Shop::Net: OS::Neutron::Net
parameters:
  password: hunter2
  token: swordfish
-- main.yaml --
heat_template_version: 2018-08-31
parameters:
  size:
    type: number
    description: How many <b>[nodes](http://x.example)</b> there are.
    constraints:
      - range: {min: 1, max: 9}
  password: {type: string, hidden: true, default: letmein}
  token: {type: string}
  seed: {type: string, default: opensesame}
conditions:
  large: {equals: [{get_param: size}, 9]}
resources:
  net:
    type: Shop::Net
    properties:
      name: {list_join: ["-", [shop, net]]}
      dns_domain: {list_join: ["", [{get_param: password}, .example.]]}
  web:
    type: Shop::Web
    properties:
      network: {get_resource: net}
      secret: {get_param: token}
      salt: {get_param: seed}
  farm:
    type: OS::Heat::ResourceGroup
    condition: large
    properties:
      count: {get_param: size}
      resource_def:
        type: Shop::Node
        properties: {network: {get_resource: net}}
  range: {type: OS::Neutron::Subnet, properties: {cidr: 10.0.0.0/24, network: {get_resource: net}}}
outputs:
  address: {value: {get_attr: [web, address]}}
-- lib/node.yaml --
heat_template_version: 2018-08-31
description: One node.
parameters:
  flavor: {type: string, default: small, constraints: [allowed_values: [small, large, "yes"]]}
  network: {type: string}
  secret: {type: string, hidden: true, default: ""}
  salt: {type: string, hidden: true, default: ""}
resources:
  server:
    type: OS::Nova::Server
    properties:
      flavor: {get_param: flavor}
      image: cirros
      networks: [network: {get_param: network}]
      admin_pass: {list_join: ["", [{get_param: secret}, {get_param: salt}]]}
      user_data_format: RAW
      user_data: {get_file: boot.sh}
outputs:
  address: {value: {get_attr: [server, networks]}}
-- lib/boot.sh --
#!/bin/sh
-- play.yaml --
- hosts: all
  tasks: [
`
