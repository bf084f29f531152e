heat_template_version: 2021-04-16

description: A volume that grows while it is attached.

parameters:
  changed:
    type: boolean

conditions:
  changed: {get_param: changed}

resources:
  server:
    type: OS::Nova::Server
    properties:
      image: cirros
      flavor: m1.tiny
      networks:
        - allocate_network: none
      user_data_format: RAW

  volume:
    type: OS::Cinder::Volume
    properties:
      size: {if: [changed, 2, 1]}
      description: {if: [changed, Larger, Small]}

  attachment:
    type: OS::Cinder::VolumeAttachment
    properties:
      instance_uuid: {get_resource: server}
      volume_id: {get_resource: volume}
