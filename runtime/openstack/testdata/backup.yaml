heat_template_version: 2021-04-16
resources:
  data: {type: OS::Cinder::Volume, deletion_policy: Snapshot, properties: {size: 1}}
outputs:
  id: {value: {get_resource: data}}
