heat_template_version: 2021-04-16
description: A server with a firewall, a disk and a password, for the page on previews.

parameters:
  image: {type: string, default: debian-12}
  ssh_from: {type: string, default: 10.0.0.0/8}
  workers: {type: number, default: 2}
  password: {type: string, hidden: true, default: for-the-example}

resources:
  firewall:
    type: OS::Neutron::SecurityGroup
    properties:
      rules:
        - {protocol: tcp, port_range_min: 443, port_range_max: 443}
        - {protocol: tcp, port_range_min: 22, port_range_max: 22, remote_ip_prefix: {get_param: ssh_from}}
  server:
    type: OS::Nova::Server
    properties:
      flavor: m1.small
      image: {get_param: image}
      image_update_policy: REPLACE
      admin_pass: {get_param: password}
      networks: [{network: private}]
      security_groups: [{get_resource: firewall}]
      user_data_format: RAW
      user_data:
        str_replace:
          params: {WORKERS: {get_param: workers}}
          template: |
            #!/bin/sh
            apt-get install -y shop
            shop start --workers WORKERS
  data:
    type: OS::Cinder::Volume
    properties: {size: 10}
  attachment:
    type: OS::Cinder::VolumeAttachment
    properties:
      instance_uuid: {get_resource: server}
      volume_id: {get_resource: data}

outputs:
  address:
    value: {get_attr: [server, first_address]}
