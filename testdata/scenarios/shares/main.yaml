heat_template_version: 2021-04-16

description: Shares with their access rules, a share network and a forwarded port, all of which a member can make.

parameters:
  changed:
    type: boolean

conditions:
  changed: {get_param: changed}

resources:
  files:
    type: OS::Manila::Share
    properties:
      name: {if: [changed, second, first]}
      description: {if: [changed, for all, for some]}
      share_protocol: NFS
      size: 1
      share_type: default
      metadata: {if: [changed, {team: b}, {team: a, tier: "1"}]}
      access_rules: # Heat cannot take one away
        list_concat:
          - [{access_type: ip, access_to: 10.0.0.0/24, access_level: rw}]
          - if: [changed, [{access_type: ip, access_to: 10.0.2.0/24, access_level: ro}], []]

  scratch:
    type: OS::Manila::Share
    properties:
      share_protocol: CIFS
      size: {if: [changed, 2, 1]}
      access_rules: [{access_type: user, access_to: someone}]

  net:
    type: OS::Neutron::Net

  subnet:
    type: OS::Neutron::Subnet
    properties:
      network: {get_resource: net}
      cidr: 10.42.0.0/24

  share_network:
    type: OS::Manila::ShareNetwork
    properties:
      name: storage
      description: {if: [changed, second, first]}
      neutron_subnet: {if: [changed, private-subnet, {get_resource: subnet}]}

  router:
    type: OS::Neutron::Router
    properties:
      external_gateway_info: {network: public}

  interface:
    type: OS::Neutron::RouterInterface
    properties:
      router: {get_resource: router}
      subnet: {get_resource: subnet}

  port:
    type: OS::Neutron::Port
    properties:
      network: {get_resource: net}
      fixed_ips: [{subnet: {get_resource: subnet}, ip_address: 10.42.0.10}]

  address:
    type: OS::Neutron::FloatingIP
    properties: {floating_network: public}

  # A stock Heat 19 cannot update a forward, so these only come and go.
  ssh:
    type: OS::Neutron::FloatingIPPortForward
    properties:
      floating_ip: {get_resource: address}
      external_port: 2222
      internal_port: {get_resource: port}
      internal_ip_address: 10.42.0.10
      internal_port_number: 22
      protocol: tcp

  dns:
    type: OS::Neutron::FloatingIPPortForward
    condition: changed
    properties:
      floating_ip: {get_attr: [address, floating_ip_address]}
      external_port: 53
      internal_port: {get_resource: port}
      internal_ip_address: 10.42.0.10
      internal_port_number: 5353
      protocol: udp

outputs:
  status: {value: {get_attr: [files, status]}}
  zone: {value: {get_attr: [files, availability_zone]}}
  metadata: {value: {get_attr: [files, show, metadata]}}
  range: {value: {get_attr: [share_network, cidr]}}
