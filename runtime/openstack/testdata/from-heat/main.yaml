heat_template_version: 2021-04-16

description: What only Heat knows of a stack, and what it would do again in an update.

parameters:
  token:
    type: string
    hidden: true
  shared_group:
    type: string
  version:
    type: number
    default: 1

resources:
  password:
    type: OS::Heat::RandomString

  settings:
    type: OS::Heat::CloudConfig
    properties:
      cloud_config: {password: {get_attr: [password, value]}}

  ready_handle:
    type: OS::Heat::WaitConditionHandle

  aws_handle:
    type: AWS::CloudFormation::WaitConditionHandle

  boot:
    type: OS::Heat::MultipartMime
    properties:
      parts:
        - config: {get_resource: settings}
        - subtype: x-shellscript
          config:
            str_replace:
              template: |
                #!/bin/sh
                %signal% -s --data-binary '{"data": "booted"}'
                curl -s -X PUT -H 'Content-Type:' --data-binary '{"Status": "SUCCESS", "Reason": "r", "UniqueId": "u", "Data": "too"}' '%url%'
              params:
                "%signal%": {get_attr: [ready_handle, curl_cli]}
                "%url%": {get_resource: aws_handle}

  ready:
    type: OS::Heat::WaitCondition
    properties: {handle: {get_resource: ready_handle}, timeout: 600}

  aws_ready:
    type: AWS::CloudFormation::WaitCondition
    properties: {Handle: {get_resource: aws_handle}, Timeout: 600}

  shared:
    type: OS::Neutron::SecurityGroup
    external_id: {get_param: shared_group}

  access:
    type: OS::Neutron::SecurityGroup
    description: Heat gives the group this description.

  server:
    type: OS::Nova::Server
    metadata: {role: web}
    properties:
      image: lab-guest
      flavor: m1.tiny
      networks: [{subnet: private-subnet}]
      metadata: {looks_like_a_call: {get_attr: [data, value]}}
      user_data_format: SOFTWARE_CONFIG
      software_config_transport: POLL_TEMP_URL
      user_data: {get_attr: [boot, config]}

  data:
    type: OS::Heat::Value
    properties:
      value: {map_replace: [{key: nothing}, {keys: {key: get_param}}]}

  counter:
    type: OS::Heat::SoftwareConfig
    properties:
      group: script
      inputs: [{name: token}, {name: version}]
      outputs: [{name: runs}]
      config: |
        #!/bin/sh
        echo "$deploy_action" >> /tmp/runs
        tr '\n' ' ' < /tmp/runs > "$heat_outputs_path.runs"

  count:
    type: OS::Heat::SoftwareDeployment
    properties:
      config: {get_resource: counter}
      server: {get_resource: server}
      actions: [CREATE, UPDATE, DELETE]
      signal_transport: TEMP_URL_SIGNAL
      input_values: {token: {get_param: token}, version: {get_param: version}}

  greeting:
    type: OS::Heat::SoftwareConfig
    properties: {group: script, config: "#!/bin/sh\necho $deploy_action\n"}

  everywhere:
    type: OS::Heat::SoftwareDeploymentGroup
    properties:
      config: {get_resource: greeting}
      servers: {only: {get_resource: server}}

  kept:
    type: member.yaml
    deletion_policy: Retain

  members:
    type: OS::Heat::ResourceGroup
    properties:
      count: 2
      removal_policies: [{resource_list: ["0"]}]
      resource_def: {type: OS::Swift::Container}

outputs:
  password: {value: {get_resource: password}}
  ready: {value: [{get_attr: [ready, data]}, {get_attr: [aws_ready, Data]}]}
  greetings: {value: {get_attr: [everywhere, deploy_stdouts]}}
  runs: {value: {get_attr: [count, runs]}}
  names: {value: [{get_attr: [server, name]}, {get_attr: [members, refs]}, {get_attr: [kept, stack]}]}
  stack: {value: {get_param: OS::stack_id}}
  external: {value: {get_resource: shared}}
  retained: {value: {get_attr: [kept, stack, 2]}}
