heat_template_version: 2021-04-16
description: A server and a script to run on it, with one mistake. See docs/getting-started.md.

parameters:
  flavor: {type: string, default: m1.tiny}

resources:
  web:
    type: OS::Nova::Server
    properties:
      image: debian-12
      flavor: {get_param: flavor}
      networks: [network: private]
      user_data_format: RAW
  nginx:
    type: OS::Heat::SoftwareConfig
    properties:
      group: script
      config: |
        #!/bin/sh
        apt-get install -y nginx
  install:
    type: OS::Heat::SoftwareDeployment
    properties:
      config: {get_resource: nginx}
      server: {get_resource: web}

outputs:
  address:
    value: {get_attr: [web, networks, private, 0]}
