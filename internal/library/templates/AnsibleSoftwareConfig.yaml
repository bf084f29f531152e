heat_template_version: 2018-08-31

description: >
  A software config that is an Ansible playbook. With hosted_on, it is deployed on that
  server too.

# A list is of type json, which Heat passes down whole. A property that is null
# arrives as "" or {}, and is turned back into the default below.
parameters:
  config: {type: string, default: "", description: An Ansible playbook}
  group: {type: string, default: "", description: "The tool, if it is not ansible"}
  inputs: {type: json, default: []}
  outputs: {type: json, default: []}
  options: {type: json, default: {}}
  hosted_on:
    type: string
    default: ""
    description: "The server to deploy on: a reference, or {where: CEL}"
  input_values: {type: json, default: {}, description: "With hosted_on, the values of the inputs"}
  remove_config:
    type: string
    default: ""
    description: With hosted_on, what runs before the config leaves the server, or the server goes
  signal_transport:
    type: string
    default: ""
    constraints:
      - allowed_values: ["", CFN_SIGNAL, HEAT_SIGNAL, TEMP_URL_SIGNAL, NO_SIGNAL]

conditions:
  hosted: {not: {equals: [{get_param: hosted_on}, ""]}}
  removes: {and: [hosted, {not: {equals: [{get_param: remove_config}, ""]}}]}

resources:
  software:
    type: OS::Heat::SoftwareConfig
    properties:
      config: {get_param: config}
      group: &group {if: [{equals: [{get_param: group}, ""]}, ansible, {get_param: group}]}
      inputs: &inputs {if: [{equals: [{get_param: inputs}, {}]}, [], {get_param: inputs}]}
      outputs: {if: [{equals: [{get_param: outputs}, {}]}, [], {get_param: outputs}]}
      options: {get_param: options}

  deployment:
    type: OS::Heat::SoftwareDeployment
    condition: hosted
    properties:
      config: {get_resource: software}
      server: {get_param: hosted_on}
      input_values: {get_param: input_values}
      signal_transport: &transport {if: [{equals: [{get_param: signal_transport}, ""]}, null, {get_param: signal_transport}]}

  removal_software:
    type: OS::Heat::SoftwareConfig
    condition: removes
    properties:
      config: {get_param: remove_config}
      group: *group
      inputs: *inputs
      options: {get_param: options}

  # It is there with no remove_config too, and idle: to delete it when that
  # property is taken out would run the removal.
  removal:
    type: OS::Heat::SoftwareDeployment
    condition: hosted
    depends_on: deployment
    properties:
      actions: {if: [removes, [DELETE], []]}
      config: {if: [removes, {get_resource: removal_software}, {get_resource: software}]}
      server: {get_param: hosted_on}
      input_values: {get_param: input_values}
      signal_transport: *transport

outputs:
  OS::stack_id: {value: {get_resource: software}}
  config: {value: {get_attr: [software, config]}}
  show: {value: {get_attr: [software, show]}}
  deploy_stdout: {condition: hosted, value: {get_attr: [deployment, deploy_stdout]}}
  deploy_stderr: {condition: hosted, value: {get_attr: [deployment, deploy_stderr]}}
  deploy_status_code: {condition: hosted, value: {get_attr: [deployment, deploy_status_code]}}
