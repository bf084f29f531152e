heat_template_version: 2021-04-16
description: A server on the subnet of another stack.
parameters:
  subnet: {type: string}
resources:
  web:
    type: OS::Nova::Server
    properties:
      flavor: m1.small
      image: debian-12
      networks: [{subnet: {get_param: subnet}}]
