heat_template_version: 2021-04-16

description: The Cinder, Glance and Swift types. The parameter "changed" updates them.

parameters:
  image:
    type: string
  flavor:
    type: string
  image_server:
    description: Serves ../image-build/www.
    type: string
  changed:
    type: boolean
    default: false

conditions:
  changed: {get_param: changed}

resources:
  server:
    type: OS::Nova::Server
    properties:
      name: storage
      image: {get_param: image}
      flavor: {get_param: flavor}
      networks:
        - allocate_network: none
      user_data_format: RAW

  data:
    type: OS::Cinder::Volume
    properties:
      name: {if: [changed, data-2, data]}
      description: {if: [changed, Larger, Small]}
      size: {if: [changed, 2, 1]}
      metadata: {if: [changed, {kept: "1", new: "2"}, {kept: "1", old: "0"}]}

  data_attachment:
    type: OS::Cinder::VolumeAttachment
    properties:
      instance_uuid: {get_resource: server}
      volume_id: {get_resource: data}
      mountpoint: /dev/vdb

  left:
    type: OS::Cinder::Volume
    properties:
      size: 1
      read_only: {get_param: changed}

  right:
    type: OS::Cinder::Volume
    properties:
      source_volid: {get_resource: left}

  moved_attachment:
    type: OS::Cinder::VolumeAttachment
    depends_on: [data_attachment, right]
    properties:
      instance_uuid: {get_resource: server}
      volume_id: {if: [changed, {get_resource: right}, {get_resource: left}]}

  web_image:
    type: OS::Glance::WebImage
    properties:
      name: storage-image
      location: {list_join: [/, [{get_param: image_server}, app.raw]]}
      disk_format: raw
      container_format: bare
      min_ram: 64
      os_distro: {if: [changed, debian, ubuntu]}
      tags: {if: [changed, [b, c], [a, b]]}
      extra_properties: {if: [changed, {kept: "1", new: "2"}, {}]}

  bucket:
    type: OS::Swift::Container
    properties:
      X-Container-Read: {if: [changed, ".r:*", ".r:*,.rlistings"]}
      X-Container-Meta: {Colour: blue}
      PurgeOnDelete: true

  named_bucket:
    type: OS::Swift::Container
    properties:
      name: storage-files

outputs:
  data:
    value:
      - {get_attr: [data, size]}
      - {get_attr: [data, display_name]}
      - {get_attr: [data, metadata_values]}
      - {get_attr: [data, encrypted]}
      - {get_attr: [data, snapshot_id]}
      - {get_attr: [data, multiattach]}
  attachment:
    value: {get_resource: data_attachment}
  image:
    value: [{get_attr: [web_image, show, status]}, {get_attr: [web_image, show, os_distro]}]
  bucket:
    value: [{get_resource: named_bucket}]
