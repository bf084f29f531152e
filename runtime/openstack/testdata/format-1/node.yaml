heat_template_version: 2021-04-16
parameters:
  subnet: {type: string}
  generation: {type: number}
  token: {type: string, hidden: true}
resources:
  server:
    type: OS::Nova::Server
    properties:
      image: lab-guest
      flavor: m1.tiny
      networks: [{subnet: {get_param: subnet}}]
      user_data_format: SOFTWARE_CONFIG
      user_data: {str_replace: {template: "#!/bin/sh\n# N\n", params: {N: {get_param: generation}}}}
  volume: {type: OS::Cinder::Volume, properties: {size: 1}}
  attachment: {type: OS::Cinder::VolumeAttachment, properties: {instance_uuid: {get_resource: server}, volume_id: {get_resource: volume}}}
  config: {type: OS::Heat::SoftwareConfig, properties: {group: script, inputs: [{name: token}], config: "#!/bin/sh\nprintf done\n"}}
  deployment:
    type: OS::Heat::SoftwareDeployment
    properties: {server: {get_resource: server}, config: {get_resource: config}, actions: [CREATE, DELETE], input_values: {token: {get_param: token}}}
outputs:
  said: {value: {get_attr: [deployment, deploy_stdout]}}
