heat_template_version: 2021-04-16

description: A server that is renamed, rewired, resized and rebuilt.

parameters:
  changed:
    type: boolean

conditions:
  changed: {get_param: changed}

resources:
  key:
    type: OS::Nova::KeyPair
    properties:
      name: generated
      save_private_key: true

  group:
    type: OS::Nova::ServerGroup
    properties:
      name: spread

  server:
    type: OS::Nova::Server
    properties:
      name: {if: [changed, second, first]}
      image: cirros
      flavor: {if: [changed, m1.small, m1.tiny]}
      key_name: {get_resource: key}
      metadata: {changed: {get_param: changed}}
      tags: {if: [changed, [b], [a]]}
      networks:
        if:
          - changed
          - [{subnet: private-subnet, fixed_ip: 10.0.0.21}, {network: private, fixed_ip: 10.0.0.22}]
          - [{network: private, fixed_ip: 10.0.0.20}]
      user_data_format: RAW
      user_data_update_policy: REBUILD
      user_data: {if: [changed, two, one]}
