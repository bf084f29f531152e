heat_template_version: 2021-04-16

description: >
  A database on one server and an application on another. The database's
  deployment sends back its address, and the application's takes it as an input.

parameters:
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
  workers:
    type: number
    default: 2

resources:
  password:
    type: OS::Heat::RandomString

  db_server:
    type: OS::Nova::Server
    properties: &server
      image: {get_param: image}
      flavor: {get_param: flavor}
      networks:
        - network: {get_param: network}
      user_data_format: SOFTWARE_CONFIG

  app_server:
    type: OS::Nova::Server
    properties: *server

  db_config:
    type: OS::Heat::SoftwareConfig
    properties:
      group: script
      inputs:
        - name: address
        - name: password
      outputs:
        - name: url
      config: |
        #!/bin/sh -eu
        # Install and start the database here.
        (umask 077; printf '%s' "$password" > /var/tmp/db-password)
        printf 'postgresql://%s/shop' "$address" > "$heat_outputs_path.url"

  database:
    type: OS::Heat::SoftwareDeployment
    properties:
      config: {get_resource: db_config}
      server: {get_resource: db_server}
      input_values:
        address: {get_attr: [db_server, networks, {get_param: network}, 0]}
        password: {get_attr: [password, value]}

  app_config:
    type: OS::Heat::SoftwareConfig
    properties:
      group: script
      inputs:
        - name: url
        - name: password
        - name: workers
      outputs:
        - name: summary
      config: |
        #!/bin/sh -eu
        # Install and start the application here.
        (umask 077; printf 'url=%s\npassword=%s\n' "$url" "$password" > /var/tmp/app.conf)
        printf '%s workers on %s' "$workers" "$url" > "$heat_outputs_path.summary"

  application:
    type: OS::Heat::SoftwareDeployment
    properties:
      config: {get_resource: app_config}
      server: {get_resource: app_server}
      input_values:
        url: {get_attr: [database, url]}
        password: {get_attr: [password, value]}
        workers: {get_param: workers}

outputs:
  database:
    value: {get_attr: [database, url]}
  application:
    value: {get_attr: [application, summary]}
