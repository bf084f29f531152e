heat_template_version: 2021-04-16

description: A server on a root volume, and one on an image with a data volume.

parameters:
  size: {type: number, default: 1}
  image: {type: string, default: cirros}

resources:
  root:
    type: OS::Cinder::Volume
    properties: {size: {get_param: size}, image: cirros}

  on_volume:
    type: OS::Nova::Server
    properties:
      flavor: m1.tiny
      block_device_mapping_v2: [{volume_id: {get_resource: root}}]
      networks: [{allocate_network: none}]
      user_data_format: RAW

  on_image:
    type: OS::Nova::Server
    properties:
      flavor: m1.tiny
      image: {get_param: image}
      networks: [{allocate_network: none}]
      user_data_format: RAW

  data:
    type: OS::Cinder::Volume
    properties: {size: {get_param: size}}

  attachment:
    type: OS::Cinder::VolumeAttachment
    properties: {instance_uuid: {get_resource: on_image}, volume_id: {get_resource: data}}

outputs:
  server: {value: {get_resource: on_volume}}
  volumes: {value: [{get_attr: [root, size]}, {get_attr: [data, size]}]}
  attachment: {value: {get_attr: [data, attachments_list, 0, attachment_id]}}
