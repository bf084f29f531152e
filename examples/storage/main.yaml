heat_template_version: 2021-04-16

description: A volume whose zone cannot change without the loss of its data.

parameters:
  zone:
    type: string
    default: nova
  size:
    type: number
    default: 1

resources:
  data:
    type: OS::Cinder::Volume
    properties:
      availability_zone: {get_param: zone}
      size: {get_param: size}

outputs:
  volume:
    value: {get_resource: data}
