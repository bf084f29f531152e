heat_template_version: 2021-04-16

resources:
  nothing: {type: OS::Heat::None}
