heat_template_version: 2021-04-16

description: A volume, a key pair and a container, which may be left out, or replaced and retained.

parameters:
  prefix: {type: string}
  wanted: {type: boolean, default: true}
  changed: {type: boolean, default: false}
  policy: {type: string, default: Delete}

conditions:
  wanted: {get_param: wanted}
  changed: {get_param: changed}

resources:
  data:
    type: OS::Cinder::Volume
    condition: wanted
    deletion_policy: {get_param: policy}
    properties:
      size: 1
      availability_zone: {if: [changed, nova]}

  key:
    type: OS::Nova::KeyPair
    deletion_policy: {get_param: policy}
    properties:
      name: {list_join: ["-", [{get_param: prefix}, {if: [changed, second, first]}]]}
      save_private_key: true

  files:
    type: OS::Swift::Container
    properties: {name: {get_param: prefix}, PurgeOnDelete: true}

outputs:
  data: {value: {get_resource: data}, condition: wanted}
  key: {value: {get_attr: [key, public_key]}}
