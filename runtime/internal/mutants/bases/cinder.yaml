volume:
  share: 24
  resources:
    volume: {type: OS::Cinder::Volume, properties: {size: 1}}
clone:
  share: 10
  subjects: [clone]
  resources:
    source: {type: OS::Cinder::Volume, properties: {size: 2}}
    clone: {type: OS::Cinder::Volume, properties: {size: 2, source_volid: {get_resource: source}}}
attachment:
  share: 7
  subjects: [attachment]
  resources:
    server:
      type: OS::Nova::Server
      properties: {flavor: m1.tiny, image: cirros, user_data_format: RAW, networks: [{allocate_network: none}]}
    volume: {type: OS::Cinder::Volume, properties: {size: 1}}
    attachment:
      type: OS::Cinder::VolumeAttachment
      properties: {instance_uuid: {get_resource: server}, volume_id: {get_resource: volume}, mountpoint: /dev/vdb}
  values: {networks: []}
volume-type:
  share: 8
  admin: true
  global: true
  resources:
    kind: {type: OS::Cinder::VolumeType, properties: {name: type-UNIQUE, is_public: false}}
encryption:
  share: 5
  admin: true
  global: true
  subjects: [encryption]
  resources:
    kind: {type: OS::Cinder::VolumeType, properties: {name: type-UNIQUE, is_public: false}}
    encryption: {type: OS::Cinder::EncryptedVolumeType, properties: {volume_type: {get_resource: kind}, provider: luks, key_size: 256}}
qos-specs:
  share: 6
  admin: true
  global: true
  resources:
    specs: {type: OS::Cinder::QoSSpecs, properties: {name: specs-UNIQUE, specs: {read_iops_sec: "100"}}}
