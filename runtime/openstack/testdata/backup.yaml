heat_template_version: 2021-04-16
parameters:
  policy: {type: string, default: Snapshot}
resources:
  data: {type: OS::Cinder::Volume, deletion_policy: {get_param: policy}, properties: {size: 1}}
outputs:
  id: {value: {get_resource: data}}
