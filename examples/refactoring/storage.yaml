heat_template_version: 2021-04-16

description: A volume.

resources:
  data:
    type: OS::Cinder::Volume
    properties: {size: 10}

outputs:
  volume:
    value: {get_resource: data}
