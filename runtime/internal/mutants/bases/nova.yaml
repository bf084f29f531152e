server:
  share: 36
  resources:
    server:
      type: OS::Nova::Server
      properties: {flavor: m1.tiny, image: cirros, user_data_format: RAW, networks: [{allocate_network: none}]}
  values:
    networks: []
    block_device_mapping_v2:
      - [{swap_size: 0}]
      - [{swap_size: -1}]
      - [{swap_size: 1, boot_index: 0}]
      - [{ephemeral_size: 1, boot_index: 0}]
      - [{ephemeral_format: ext4}]
      - [{swap_size: 1}, {swap_size: 1}]
      - [{volume_size: 1}]
server-on-network:
  share: 10
  subjects: [server]
  resources:
    network: {type: OS::Neutron::Net}
    subnet: {type: OS::Neutron::Subnet, properties: {network: {get_resource: network}, cidr: 10.1.0.0/24}}
    server:
      type: OS::Nova::Server
      properties:
        flavor: m1.tiny
        image: cirros
        user_data_format: RAW
        networks: [{network: {get_resource: network}, subnet: {get_resource: subnet}, fixed_ip: 10.1.0.10}]
  spares:
    network2: {type: OS::Neutron::Net}
    subnet2: {type: OS::Neutron::Subnet, properties: {network: {get_resource: network2}, cidr: 10.2.0.0/24}}
  values: {allocate_network: []}
server-on-port:
  share: 7
  subjects: [server]
  resources:
    port: {type: OS::Neutron::Port, properties: {network: {get_param: shared_network}}}
    server:
      type: OS::Nova::Server
      properties: {flavor: m1.tiny, image: cirros, user_data_format: RAW, networks: [{port: {get_resource: port}, tag: front}]}
  values: {fixed_ip: [], subnet: [], allocate_network: []}
server-on-volumes:
  share: 17
  subjects: [server]
  resources:
    root: {type: OS::Cinder::Volume, properties: {size: 1, image: cirros}}
    server:
      type: OS::Nova::Server
      properties:
        flavor: m1.tiny
        user_data_format: RAW
        networks: [{allocate_network: none}]
        block_device_mapping_v2:
          - {boot_index: 0, volume_id: {get_resource: root}, device_name: vda}
          - {boot_index: 1, image: cirros, volume_size: 1, device_name: vdb, delete_on_termination: true}
  spares:
    volume: {type: OS::Cinder::Volume, properties: {size: 1}}
  values: {networks: []}
server-with-old-mapping:
  share: 5
  subjects: [server]
  resources:
    root: {type: OS::Cinder::Volume, properties: {size: 1, image: cirros}}
    server:
      type: OS::Nova::Server
      properties:
        flavor: m1.tiny
        user_data_format: RAW
        networks: [{allocate_network: none}]
        block_device_mapping: [{device_name: vda, volume_id: {get_resource: root}}]
  spares:
    volume: {type: OS::Cinder::Volume, properties: {size: 1}}
  values: {networks: []}
server-group:
  share: 9
  resources:
    group: {type: OS::Nova::ServerGroup, properties: {policies: [anti-affinity], rules: {max_server_per_host: 2}}}
key-pair:
  share: 12
  resources:
    key: {type: OS::Nova::KeyPair, properties: {name: key-UNIQUE, public_key: ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIFhmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZm me}}
flavor:
  share: 15
  admin: true
  global: true
  resources:
    flavor: {type: OS::Nova::Flavor, properties: {name: flavor-UNIQUE, ram: 512, vcpus: 1, is_public: false}}
aggregate:
  share: 5
  admin: true
  global: true
  resources:
    aggregate: {type: OS::Nova::HostAggregate, properties: {name: aggregate-UNIQUE}}
  values:
    availability_zone: [zone-UNIQUE, "a:b", "", " a", a×256]
