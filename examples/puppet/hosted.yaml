heat_template_version: 2021-04-16

description: Configs that name their servers, by reference and by constraint.

parameters:
  image: {type: string, default: debian-12}

resources:
  db:
    type: OS::Heat::Server
    properties:
      image: {get_param: image}
      flavor: m1.small
      networks: [{network: private}]
      metadata: {role: db}

  web:
    type: OS::Heat::Server
    properties:
      image: {get_param: image}
      flavor: m1.small
      networks: [{network: private}]
      metadata: {role: web}

  by_reference:
    type: OS::Heat::SoftwareConfig
    properties:
      hosted_on: {get_resource: db}
      config: &manifest |
        file { "${facts['heat_outputs_path']}.host": content => $facts['deploy_server_id'] }
      outputs: [{name: host}]

  by_constraint:
    type: OS::Heat::SoftwareConfig
    properties:
      hosted_on: {where: "properties.metadata.role == 'web'"}
      config: *manifest
      outputs: [{name: host}]

outputs:
  servers:
    value: [{get_resource: db}, {get_resource: web}]
  hosts:
    description: Where each manifest ran
    value:
      - get_attr: [by_reference, resource.deployment.host]
      - get_attr: [by_constraint, resource.deployment.host]
  status:
    value: {get_attr: [by_constraint, deploy_status_code]}
