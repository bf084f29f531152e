heat_template_version: 2021-04-16

description: >
  A temporary server builds an image and signals, Glance imports the image, and a
  server boots from it. The builder is gone when the apply ends, and comes back
  for the next version. The image of each version is kept.

parameters:
  version:
    type: string
    default: "1"
    constraints:
      - allowed_pattern: "[0-9][0-9.]*"
  builder_image:
    type: string
    default: debian-12
  flavor:
    type: string
    default: m1.small
  network:
    type: string
    default: private
  image_server:
    type: string
    description: Where Glance fetches app.raw, if it cannot reach port 8080 of the builder.
    default: ""

conditions:
  from_builder: {equals: [{get_param: image_server}, ""]}

resources:
  handle:
    type: OS::Heat::WaitConditionHandle

  builder:
    type: OS::Heat::TemporaryServer
    properties:
      image: {get_param: builder_image}
      flavor: {get_param: flavor}
      networks:
        - network: {get_param: network}
      user_data_format: RAW
      user_data:
        str_replace:
          template: |
            #!/bin/sh
            notify() { %notify% --data-binary "$1"; }
            build() {
              # Build the real disk here, for instance with diskimage-builder.
              echo "version %version%" > app.raw
            }
            if mkdir /var/tmp/out && cd /var/tmp/out && build; then
              python3 -m http.server 8080 >/dev/null 2>&1 &
              sleep 1
              notify '{"id": "version", "data": "%version%"}'
            else
              notify '{"status": "FAILURE", "reason": "the build failed"}'
            fi
          params:
            "%version%": {get_param: version}
            "%notify%": {get_attr: [handle, curl_cli]}

  built:
    type: OS::Heat::WaitCondition
    depends_on: builder
    properties:
      handle: {get_resource: handle}
      timeout: 1800

  image:
    type: OS::Glance::WebImage
    depends_on: built
    deletion_policy: Retain
    properties:
      name:
        list_join: ["-", [app, {get_param: version}]]
      disk_format: raw
      container_format: bare
      location:
        if:
          - from_builder
          - list_join: ["", ["http://", {get_attr: [builder, networks, {get_param: network}, 0]}, ":8080/app.raw"]]
          - list_join: ["/", [{get_param: image_server}, app.raw]]

  server:
    type: OS::Nova::Server
    properties:
      image: {get_resource: image}
      flavor: {get_param: flavor}
      networks:
        - network: {get_param: network}
      user_data_format: RAW

outputs:
  built:
    value: {get_attr: [built, data]}
  builder:
    description: The id of the last builder, which no longer exists.
    value: {get_resource: builder}
  builder_address:
    value: {get_attr: [builder, networks, {get_param: network}, 0]}
  image:
    value: {get_resource: image}
