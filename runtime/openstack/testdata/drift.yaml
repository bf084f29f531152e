heat_template_version: 2021-04-16

description: One of each thing that can drift, for an administrator.

parameters:
  image_server: {type: string}

resources:
  physical:
    type: OS::Neutron::ProviderNet
    properties: {network_type: vxlan, shared: false}
  outer:
    type: OS::Neutron::Subnet
    properties: {network: {get_resource: physical}, cidr: 10.8.0.0/24}
  net:
    type: OS::Neutron::Net
    properties: {name: inner, tags: [b, a], value_specs: {mtu: 1400}}
  subnet:
    type: OS::Neutron::Subnet
    properties: {name: inner, network: {get_resource: net}, cidr: 10.9.0.0/24, dns_nameservers: [10.9.0.3, 10.9.0.2]}
  router:
    type: OS::Neutron::Router
    properties: {name: edge, external_gateway_info: {network: public}}
  interface:
    type: OS::Neutron::RouterInterface
    properties: {router: {get_resource: router}, subnet: {get_resource: subnet}}
  routes:
    type: OS::Neutron::ExtraRouteSet
    depends_on: interface
    properties:
      router: {get_resource: router}
      routes: [{destination: 10.20.0.0/24, nexthop: 10.9.0.9}, {destination: 10.21.0.0/24, nexthop: 10.9.0.9}]
  group:
    type: OS::Neutron::SecurityGroup
    properties:
      name: web
      rules: [{protocol: icmp, ethertype: IPv6}, {protocol: "6", remote_mode: remote_group_id}]
  port:
    type: OS::Neutron::Port
    properties:
      name: spare
      network: {get_resource: net}
      fixed_ips: [{subnet: {get_resource: subnet}, ip_address: 10.9.0.50}]
      allowed_address_pairs: [{ip_address: 10.9.0.60}]
  address:
    type: OS::Neutron::FloatingIP
    depends_on: interface
    properties: {floating_network: public, port_id: {get_resource: port}}
  server:
    type: OS::Nova::Server
    depends_on: subnet
    properties:
      name: drifter
      image: cirros
      flavor: m1.tiny
      user_data_format: RAW
      networks: [{network: {get_resource: net}}, {subnet: {get_resource: outer}}]
      security_groups: [{get_resource: group}]
      metadata: {roles: [web]}
      tags: [a]
  data:
    type: OS::Cinder::Volume
    properties: {name: data, size: 1, description: mine, metadata: {a: b}}
  mount:
    type: OS::Cinder::VolumeAttachment
    properties: {volume_id: {get_resource: data}, instance_uuid: {get_resource: server}}
  image:
    type: OS::Glance::WebImage
    properties:
      name: app
      location: {list_join: [/, [{get_param: image_server}, app.raw]]}
      disk_format: raw
      container_format: bare
      min_disk: 1
      os_distro: debian
  files:
    type: OS::Swift::Container
    properties: {X-Container-Read: ".referrer:example.com, .rlistings", X-Container-Meta: {my_key: a}}
