heat_template_version: 2021-04-16

description: With no mapping, OS::Heat::Server runs cfn-init on its metadata.

parameters:
  image: {type: string, default: debian-12}
  motd: {type: string, default: Made by cfn-init}

resources:
  web:
    type: OS::Heat::Server
    metadata:
      AWS::CloudFormation::Init:
        config:
          files:
            /etc/motd:
              content: {get_param: motd}
    properties:
      image: {get_param: image}
      flavor: m1.small
      networks: [{network: private}]

  look:
    type: OS::Heat::SoftwareConfig
    properties:
      group: script
      config: |
        #!/bin/sh
        cat /etc/cfn/hooks.d/cfn-init.conf /etc/motd

  check:
    type: OS::Heat::SoftwareDeployment
    properties:
      server: {get_resource: web}
      config: {get_resource: look}

outputs:
  files:
    value: {get_attr: [check, deploy_stdout]}
