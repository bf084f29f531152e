heat_template_version: 2021-04-16

description: Three resources that only the cloud can refuse.

parameters:
  image_server:
    type: string

resources:
  port:
    type: OS::Neutron::Port
    properties:
      network: private
      fixed_ips: [{ip_address: 192.0.2.1}]

  server:
    type: OS::Nova::Server
    properties:
      image: cirros
      flavor: m1.vast  # hotc:ignore not-in-cloud

  image:
    type: OS::Glance::WebImage
    properties:
      location: {list_join: [/, [{get_param: image_server}, missing.raw]]}
      disk_format: raw
      container_format: bare
      protected: true
