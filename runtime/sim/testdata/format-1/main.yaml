heat_template_version: 2021-04-16
description: The stack whose state, as hotc first wrote it, is in the folders beside this file.
parameters:
  zone: {type: string, default: one, immutable: true}
resources:
  password: {type: OS::Heat::RandomString}
  net: {type: OS::Neutron::Net, deletion_policy: Retain}
  subnet: {type: OS::Neutron::Subnet, properties: {network: {get_resource: net}, cidr: 10.0.0.0/24}}
  boot: {type: OS::Heat::CloudConfig, properties: {cloud_config: {password: {get_attr: [password, value]}}}}
  ports:
    type: OS::Heat::ResourceGroup
    depends_on: subnet
    properties:
      count: 1
      removal_policies: [{resource_list: ["0"]}]
      resource_def: {type: OS::Neutron::Port, properties: {network: {get_resource: net}}}
outputs:
  password: {value: {get_attr: [password, value]}}
  addresses: {value: {get_attr: [ports, fixed_ips, 0, ip_address]}}
