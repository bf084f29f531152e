heat_template_version: 2021-04-16

description: A server and its volume, before they are rearranged.

resources:
  data:
    type: OS::Cinder::Volume
    properties: {size: 10}

  web:
    type: OS::Nova::Server
    properties:
      flavor: m1.small
      image: debian-12
      networks: [{network: private}]

  mount:
    type: OS::Cinder::VolumeAttachment
    properties:
      instance_uuid: {get_resource: web}
      volume_id: {get_resource: data}
