heat_template_version: 2021-04-16
parameters:
  flavor: {type: string}
resources:
  web:
    type: OS::Nova::Server
    properties:
      image: debian-12
      flavor: {get_param: flavor}
