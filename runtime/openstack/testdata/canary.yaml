heat_template_version: 2021-04-16

description: A secret in names, ids, headers and boot data. With "refused", in what the cloud turns down.

parameters:
  secret:
    type: string
    hidden: true
  refused:
    type: boolean

conditions:
  refused: {get_param: refused}

resources:
  net:
    type: OS::Neutron::Net
    properties:
      name: {get_param: secret}

  bucket:
    type: OS::Swift::Container
    properties:
      name: {get_param: secret}
      X-Container-Meta: {Word: {get_param: secret}}

  boot:
    type: OS::Heat::CloudConfig
    properties:
      cloud_config: {password: {get_param: secret}}

  server:
    type: OS::Nova::Server
    properties:
      image: cirros
      flavor: {if: [refused, {get_param: secret}, m1.tiny]}  # hotc:ignore not-in-cloud
      admin_pass: {get_param: secret}
      metadata: {word: {get_param: secret}}
      networks:
        - allocate_network: none
      user_data_format: RAW
      user_data: {get_resource: boot}

  key:
    type: OS::Nova::KeyPair
    condition: refused
    properties:
      name: {get_param: secret}  # hotc:ignore refused-request

  volume:
    type: OS::Cinder::Volume
    condition: refused
    properties:
      size: 1
      volume_type: {get_param: secret}

  attachment:
    type: OS::Cinder::VolumeAttachment
    condition: refused
    properties:
      instance_uuid: {get_param: secret}  # hotc:ignore refused-request
      volume_id: 5e1f0000-0000-4000-8000-000000000000

  port:
    type: OS::Neutron::Port
    properties:
      network: {get_resource: net}

outputs:
  echoes:
    value:
      - {get_attr: [net, show]}
      - {get_attr: [port, network]}
      - {get_attr: [server, show, metadata]}
      - {get_attr: [boot, config]}
      - {get_resource: bucket}
      - {get_attr: [bucket, WebsiteURL]}
      - {get_attr: [bucket, HeadContainer]}
