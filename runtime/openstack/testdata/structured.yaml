heat_template_version: 2021-04-16
description: A structured deployment, and both kinds of deployment group.
parameters:
  word: {type: string, default: one}
  count: {type: number, default: 2}
resources:
  servers:
    type: OS::Heat::ResourceGroup
    properties:
      count: {get_param: count}
      resource_def:
        type: OS::Nova::Server
        properties: {image: lab-guest, flavor: m1.tiny, networks: [{network: private}], user_data_format: SOFTWARE_CONFIG}
  script:
    type: OS::Heat::SoftwareConfig
    properties:
      group: script
      inputs: [{name: word}]
      config: |
        #!/bin/sh
        printf %s "$word"
  # The whole config is an input, since the lab's guests run only scripts.
  structured:
    type: OS::Heat::StructuredConfig
    properties:
      group: script
      config: {get_input: text}
  single:
    type: OS::Heat::StructuredDeployment
    properties:
      server: {get_attr: [servers, refs, 0]}
      config: {get_resource: structured}
      input_values: &text
        text: {list_join: ["", ["#!/bin/sh\nprintf structured-", {get_param: word}]]}
  scripts:
    type: OS::Heat::SoftwareDeploymentGroup
    properties:
      servers: {get_attr: [servers, refs_map]}
      config: {get_resource: script}
      actions: [CREATE, UPDATE, DELETE]
      input_values: {word: {get_param: word}}
  structures:
    type: OS::Heat::StructuredDeploymentGroup
    properties:
      servers: {get_attr: [servers, refs_map]}
      config: {get_resource: structured}
      input_values: *text
outputs:
  said:
    value:
      - {get_attr: [single, deploy_stdout]}
      - {get_attr: [scripts, deploy_stdouts]}
      - {get_attr: [structures, deploy_stdouts]}
