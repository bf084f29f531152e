heat_template_version: 2021-04-16
parameters:
  word: {type: string, default: one}
  password: {type: string, hidden: true, default: ""}
resources:
  server:
    type: OS::Nova::Server
    properties:
      image: lab-guest
      flavor: m1.tiny
      networks: [{network: private}]
      user_data_format: SOFTWARE_CONFIG
  steps:
    type: OS::Heat::ResourceGroup
    properties:
      count: 1
      resource_def:
        type: step.yaml
        properties: {server: {get_resource: server}, word: {get_param: word}, password: {get_param: password}}
outputs:
  said: {value: {get_attr: [steps, resource.0.said]}}
