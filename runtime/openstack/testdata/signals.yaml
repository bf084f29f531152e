heat_template_version: 2021-04-16
description: Every kind of handle, signalled from boot data in the default format.
resources:
  heat_handle: {type: OS::Heat::WaitConditionHandle}
  swift_handle: {type: OS::Heat::SwiftSignalHandle}
  aws_handle: {type: AWS::CloudFormation::WaitConditionHandle}
  server:
    type: OS::Nova::Server
    properties:
      image: lab-guest
      flavor: m1.tiny
      networks: [{network: private}]
      user_data_format: HEAT_CFNTOOLS
      user_data:
        str_replace:
          template: |
            #!/bin/sh
            for i in $(seq 11); do %heat% -s --data-binary "{\"id\": \"n$i\", \"data\": $i}" & done
            wait
            %heat% -s
            curl -s -X PUT --data-binary '{"data": "first"}' '%endpoint%'
            curl -s -X PUT --data-binary '{"data": "second"}' '%endpoint%'
            %swift% -s --data-binary '{"data": "third"}'
            # cfn-signal runs curl as the user named root, and a lab guest has only its own uid.
            sed -i "s/^root:x:0:/root:x:$(id -u):/" /etc/passwd
            cfn-signal -e 0 --id one --data 1 '%aws%'
            cfn-signal -e 0 --id two --data 2 '%aws%'
          params:
            "%heat%": {get_attr: [heat_handle, curl_cli]}
            "%swift%": {get_attr: [swift_handle, curl_cli]}
            "%endpoint%": {get_attr: [swift_handle, endpoint]}
            "%aws%": {get_resource: aws_handle}
  heat: {type: OS::Heat::WaitCondition, properties: {handle: {get_resource: heat_handle}, count: 12, timeout: 300}}
  swift: {type: OS::Heat::SwiftSignal, properties: {handle: {get_resource: swift_handle}, count: 3, timeout: 300}}
  aws: {type: AWS::CloudFormation::WaitCondition, properties: {Handle: {get_resource: aws_handle}, Count: 2, Timeout: 300}}
outputs:
  heat: {value: {get_attr: [heat, data]}}
  swift: {value: {get_attr: [swift, data]}}
  aws: {value: {get_attr: [aws, Data]}}
