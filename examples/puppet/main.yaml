heat_template_version: 2021-04-16

description: A server and its configuration. The environment picks the tool.

parameters:
  image: {type: string, default: debian-12}
  who: {type: string, default: world}

resources:
  web:
    type: OS::Heat::Server
    properties:
      image: {get_param: image}
      flavor: m1.small
      networks: [{network: private}]

  site:
    type: OS::Heat::SoftwareConfig
    properties:
      config: {get_file: site.pp}
      inputs: [{name: who}]
      outputs: [{name: greeting}]

  install:
    type: OS::Heat::SoftwareDeployment
    properties:
      server: {get_resource: web}
      config: {get_resource: site}
      input_values:
        who: {get_param: who}

outputs:
  greeting:
    value: {get_attr: [install, greeting]}
  log:
    value: {get_attr: [install, deploy_stdout]}
  address:
    value: {get_attr: [web, networks, private, 0]}
