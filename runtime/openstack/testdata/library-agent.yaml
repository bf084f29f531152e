heat_template_version: 2021-04-16

description: >
  The lab's guests have no systemd to start the library's agent. Here it runs as
  a boot script, which keeps the lab's own agent from starting.

parameters:
  image: {type: string}
  signal: {type: string, default: ""}
  comment: {type: string, default: café}

resources:
  node:
    type: OS::Heat::PuppetSlaveServer
    properties:
      image: {get_param: image}
      flavor: m1.tiny
      networks: [{network: private}]
      puppet_master: puppet.example.com
      user_data:
        list_join: ["", ["#!/bin/sh\nexec /opt/hotc/agent poll # ", {get_param: comment}, "\n"]]

  manifest:
    type: OS::Heat::PuppetSoftwareConfig
    properties:
      hosted_on: {get_resource: node}
      options: {enable_hiera: true}
      inputs: [{name: letters, type: Json}]
      input_values: {letters: [a, é]}
      outputs: [{name: path}, {name: letters}]
      config: |
        $out = $facts['heat_outputs_path']
        file { "${out}.path": content => $out }
        file { "${out}.letters": content => "${lookup('letters')}" }

  script:
    type: OS::Heat::PuppetSoftwareConfig
    properties:
      hosted_on: {get_resource: node}
      group: script
      signal_transport: {get_param: signal}
      inputs: [{name: count, type: Number, default: 3}]
      config: |
        #!/bin/sh
        puppet config print server && echo "$count"

outputs:
  puppet: {value: {get_attr: [manifest, resource.deployment.path]}}
  hiera: {value: {get_attr: [manifest, resource.deployment.letters]}}
  script: {value: {get_attr: [script, deploy_stdout]}}
