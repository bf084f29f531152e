heat_template_version: 2021-04-16

description: >
  A node that leaves its cluster before it goes. A new generation replaces the
  server, and the old one is deleted once it has run remove_config.

parameters:
  image: {type: string, default: debian-12}
  generation: {type: number, default: 1}
  cluster:
    type: string
    default: http://cluster.example.com
    description: Where a node says that it joins or leaves

resources:
  node:
    type: OS::Heat::PuppetSlaveServer
    properties:
      image: {get_param: image}
      flavor: m1.small
      networks: [{network: private}]
      user_data:
        str_replace:
          template: |
            #!/bin/sh
            echo GENERATION >/etc/generation
          params:
            GENERATION: {get_param: generation}

  member:
    type: OS::Heat::PuppetSoftwareConfig
    properties:
      hosted_on: {get_resource: node}
      inputs: [{name: cluster}]
      input_values:
        cluster: {get_param: cluster}
      config: |
        exec { 'join':
          command => ['/usr/bin/curl', '-fsS', "${facts['cluster']}/join/${facts['deploy_server_id']}"],
        }
      remove_config: |
        exec { 'leave':
          command => ['/usr/bin/curl', '-fsS', "${facts['cluster']}/leave/${facts['deploy_server_id']}"],
        }

outputs:
  node:
    value: {get_resource: node}
