heat_template_version: 2021-04-16

description: What Heat 19 cannot do on the lab, and so no scenario has.

parameters:
  image_server:
    type: string
  version:
    type: string

resources:
  key:
    type: OS::Nova::KeyPair
    properties:
      name: generated
      save_private_key: true

  image:
    type: OS::Glance::Image
    properties:
      location: {list_join: [/, [{get_param: image_server}, app.raw]]}
      disk_format: raw
      container_format: bare
      extra_properties:
        map_replace: [{key: set}, {keys: {key: {get_param: version}}}]

  bucket:
    type: OS::Swift::Container
    properties:
      name: files é
      X-Container-Meta: {Version: {get_param: version}}
      PurgeOnDelete: true

  access:
    type: OS::Neutron::SecurityGroup
    properties:
      rules:
        - {protocol: tcp, port_range_min: 1, port_range_max: {get_param: version}}

  rule:
    type: OS::Neutron::SecurityGroupRule
    properties:
      security_group: {get_resource: access}
      protocol: udp

  script:
    type: OS::Heat::SoftwareConfig
    properties:
      config: {list_join: ["", ["#!/bin/sh\necho ", {get_param: version}]]}

  server:
    type: OS::Nova::Server
    properties:
      name: extras
      image: {get_resource: image}
      flavor: m1.tiny
      key_name: {get_resource: key}
      networks:
        - network: private
          port_extra_properties:
            allowed_address_pairs: [{ip_address: 10.0.9.0/28}]
      user_data_format: RAW
      user_data_update_policy: REBUILD
      user_data: {get_resource: script}

outputs:
  private_key:
    value: {get_attr: [key, private_key]}
  server:
    value: {get_resource: server}
  rule:
    value: {get_resource: rule}
  objects:
    value: {get_attr: [bucket, ObjectCount]}
  image:
    value: {get_attr: [image, show]}
