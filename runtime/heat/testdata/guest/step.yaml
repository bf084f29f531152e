heat_template_version: 2021-04-16
parameters:
  server: {type: string}
  word: {type: string}
  password: {type: string, hidden: true}
resources:
  config:
    type: OS::Heat::SoftwareConfig
    properties:
      group: script
      inputs: [{name: word}, {name: password}]
      config: {get_file: say.sh}
  say:
    type: OS::Heat::SoftwareDeployment
    properties:
      server: {get_param: server}
      config: {get_resource: config}
      input_values: {word: {get_param: word}, password: {get_param: password}}
outputs:
  said: {value: {get_attr: [say, deploy_stdout]}}
