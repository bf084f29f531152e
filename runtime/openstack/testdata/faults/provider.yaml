heat_template_version: 2021-04-16

description: A provider network, which only an administrator can make.

parameters:
  changed:
    type: boolean

conditions:
  changed: {get_param: changed}

resources:
  net:
    type: OS::Neutron::ProviderNet
    properties:
      name: {if: [changed, second, first]}
      network_type: vxlan
      shared: false
