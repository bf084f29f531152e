heat_template_version: 2021-04-16
description: A deployment that counts its runs, and asks the test before it ends.
parameters:
  test: {type: string}
  token: {type: string, hidden: true}
resources:
  server:
    type: OS::Nova::Server
    properties: {image: lab-guest, flavor: m1.tiny, networks: [{network: private}], user_data_format: SOFTWARE_CONFIG}
  script:
    type: OS::Heat::SoftwareConfig
    properties:
      group: script
      outputs: [{name: runs}]
      config:
        str_replace:
          template: |
            #!/bin/sh
            printf x >> /var/tmp/runs
            cp /var/tmp/runs "$heat_outputs_path.runs"
            echo "no luck with %token% at $deploy_signal_id" >&2
            exit "$(curl -s %test%)"
          params: {"%test%": {get_param: test}, "%token%": {get_param: token}}
  run:
    type: OS::Heat::SoftwareDeployment
    properties: {config: {get_resource: script}, server: {get_resource: server}}
outputs:
  runs: {value: {get_attr: [run, runs]}}
