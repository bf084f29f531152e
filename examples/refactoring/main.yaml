heat_template_version: 2021-04-16

description: The server of before.yaml has a new name, and its volume a template of its own.

resources:
  storage:
    type: storage.yaml

  app:
    type: OS::Nova::Server
    properties:
      flavor: m1.small
      image: debian-12
      networks: [{network: private}]

  mount:
    type: OS::Cinder::VolumeAttachment
    properties:
      instance_uuid: {get_resource: app}
      volume_id: {get_attr: [storage, volume]}
