heat_template_version: 2021-04-16
description: >
  The folders beside this file have this stack's state as hotc wrote it on the lab, plain and under the key "fixture".
  Each was created, and then killed during an update to generation 2. The size from which hotc writes a journal was set to 0.
parameters:
  generation: {type: number, default: 1}
  token: {type: string, hidden: true, default: fixture-token}
  zone: {type: string, default: one, immutable: true}
resources:
  password: {type: OS::Heat::RandomString}
  net: {type: OS::Neutron::Net}
  subnet: {type: OS::Neutron::Subnet, properties: {network: {get_resource: net}, cidr: 10.77.0.0/24}}
  router: {type: OS::Neutron::Router}
  link: {type: OS::Neutron::RouterInterface, properties: {router: {get_resource: router}, subnet: {get_resource: subnet}}}
  group: {type: OS::Neutron::SecurityGroup, properties: {description: Nodes, rules: [{protocol: icmp}]}}
  files: {type: OS::Swift::Container, deletion_policy: Retain}
  handle: {type: OS::Heat::WaitConditionHandle}
  nodes:
    type: OS::Heat::ResourceGroup
    properties:
      count: 1
      removal_policies: [{resource_list: ["0"]}]
      resource_def:
        type: node.yaml
        properties:
          subnet: {get_resource: subnet}
          generation: {get_param: generation}
          token: {get_param: token}
outputs:
  password: {value: {get_attr: [password, value]}}
  said: {value: {get_attr: [nodes, said]}}
