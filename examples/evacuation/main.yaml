heat_template_version: 2021-04-16

description: >
  A node that leaves its cluster before it is deleted. A new generation replaces
  the node, and the old one is deleted only after it has run its DELETE action.
  To evacuate as a step of its own, first apply state=evacuated, and then the
  new generation with state=serving.

parameters:
  generation:
    type: number
    description: Change it to replace the node.
    default: 1
  state:
    type: string
    default: serving
    constraints:
      - allowed_values: [serving, evacuated]
  cluster:
    type: string
    description: The URL to which the node reports its state. With none it only logs it.
    default: ""
  image:
    type: string
    description: An image with os-collect-config and the script hook of heat-agents.
    default: debian-12-heat-agents
  flavor:
    type: string
    default: m1.small
  network:
    type: string
    default: private

resources:
  node:
    type: OS::Nova::Server
    properties:
      image: {get_param: image}
      flavor: {get_param: flavor}
      networks:
        - network: {get_param: network}
      user_data_format: SOFTWARE_CONFIG
      user_data:
        str_replace:
          template: |
            #!/bin/sh
            echo "generation %generation%"
          params:
            "%generation%": {get_param: generation}

  member:
    type: OS::Heat::SoftwareComponent
    properties:
      inputs:
        - name: cluster
        - name: state
      configs:
        - actions: [CREATE, UPDATE]
          tool: script
          config: |
            #!/bin/sh -eu
            [ -z "$cluster" ] || curl -fsS -X POST "$cluster/$state/$deploy_server_id"
            printf '%s' "$state"
        - actions: [DELETE]
          tool: script
          config: |
            #!/bin/sh -eu
            [ -z "$cluster" ] || curl -fsS -X POST "$cluster/left/$deploy_server_id"

  membership:
    type: OS::Heat::SoftwareDeployment
    properties:
      config: {get_resource: member}
      server: {get_resource: node}
      input_values:
        cluster: {get_param: cluster}
        state: {get_param: state}

outputs:
  node:
    value: {get_resource: node}
  state:
    value: {get_attr: [membership, deploy_stdout]}
