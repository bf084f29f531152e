heat_template_version: 2021-04-16

description: Images, and a group of containers that shrinks.

parameters:
  changed:
    type: boolean
  image_server:
    type: string

conditions:
  changed: {get_param: changed}

resources:
  web_image:
    type: OS::Glance::WebImage
    properties:
      name: web
      location: {list_join: [/, [{get_param: image_server}, app.raw]]}
      disk_format: raw
      container_format: bare
      tags: {if: [changed, [b], [a]]}

  image:
    type: OS::Glance::Image
    properties:
      name: plain
      location: {list_join: [/, [{get_param: image_server}, app.raw]]}
      disk_format: raw
      container_format: bare
      extra_properties: {if: [changed, {new: "2"}, {old: "1"}]}

  named_bucket:
    type: OS::Swift::Container
    properties:
      name: files
      X-Container-Meta: {Changed: {get_param: changed}}

  buckets:
    type: OS::Heat::ResourceGroup
    properties:
      count: {if: [changed, 1, 2]}
      resource_def:
        type: OS::Swift::Container
        properties:
          X-Container-Meta: {Changed: {get_param: changed}}
