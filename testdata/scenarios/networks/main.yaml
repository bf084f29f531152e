heat_template_version: 2021-04-16

description: The Neutron types. The parameter "changed" updates most of them and replaces some.

parameters:
  public_network:
    type: string
  changed:
    type: boolean
    default: false

conditions:
  changed: {get_param: changed}

resources:
  net:
    type: OS::Neutron::Net
    properties:
      name: {if: [changed, renamed, inner]}
      tags: {if: [changed, [b, c], [a, b]]}
      port_security_enabled: true
      value_specs:
        description: {if: [changed, second, first]}
        mtu: 1400

  subnet:
    type: OS::Neutron::Subnet
    properties:
      network_id: {get_resource: net}
      cidr: 10.30.0.0/24
      enable_dhcp: false
      allocation_pools:
        - {start: 10.30.0.100, end: {if: [changed, 10.30.0.150, 10.30.0.199]}}
      dns_nameservers: {if: [changed, [], [192.0.2.53, 192.0.2.1]]}
      host_routes:
        - {destination: 10.99.0.0/16, nexthop: {if: [changed, 10.30.0.3, 10.30.0.2]}}
      tags: [a]

  side_net:
    type: OS::Neutron::Net

  side_subnet:
    type: OS::Neutron::Subnet
    properties:
      network: {get_resource: side_net}
      cidr: 10.31.0.0/24
      gateway_ip: ""
      allocation_pools:
        - {start: 10.31.0.100, end: 10.31.0.199}

  side_subnet6:
    type: OS::Neutron::Subnet
    depends_on: side_subnet
    properties:
      network: {get_resource: side_net}
      ip_version: 6
      cidr: fd00:31::/64

  router:
    type: OS::Neutron::Router
    properties:
      name: {if: [changed, edge-2, edge]}
      tags: {if: [changed, [], [edge]]}

  gateway:
    type: OS::Neutron::RouterGateway
    properties:
      router_id: {get_resource: router}
      network: {get_param: public_network}

  interface:
    type: OS::Neutron::RouterInterface
    properties:
      router_id: {get_resource: router}
      subnet_id: {get_resource: subnet}

  side_port:
    type: OS::Neutron::Port
    properties:
      network: {get_resource: side_net}
      security_groups: []
      fixed_ips:
        - ip_address: 10.31.0.1

  side_interface:
    type: OS::Neutron::RouterInterface
    properties:
      router: {get_resource: router}
      port: {get_resource: side_port}

  route:
    type: OS::Neutron::ExtraRoute
    properties:
      router_id: {get_resource: router}
      destination: {if: [changed, 10.91.0.0/16, 10.90.0.0/16]}
      nexthop: 10.30.0.9

  routes:
    type: OS::Neutron::ExtraRouteSet
    depends_on: route
    properties:
      router: {get_resource: router}
      routes:
        - {destination: 10.92.0.0/16, nexthop: 10.30.0.9}
        - {destination: {if: [changed, 10.94.0.0/16, 10.93.0.0/16]}, nexthop: 10.30.0.9}

  access:
    type: OS::Neutron::SecurityGroup
    properties:
      name: access
      description: {if: [changed, Open wide, Nearly closed]}
      rules:
        if:
          - changed
          - - {protocol: icmp}
            - {remote_mode: remote_group_id}
          - - {protocol: icmp}
            - {protocol: icmp}
            - {direction: egress, protocol: udp, port_range_min: 53, port_range_max: 53}
            - {ethertype: IPv6, protocol: tcp, remote_ip_prefix: "::/0"}

  peers:
    type: OS::Neutron::SecurityGroup

  rule:
    type: OS::Neutron::SecurityGroupRule
    properties:
      description: {if: [changed, "DNS, again", DNS]}
      security_group: {get_resource: peers}
      remote_group: {get_resource: access}
      protocol: {if: [changed, tcp, udp]}
      port_range_min: 53
      port_range_max: 53

  port:
    type: OS::Neutron::Port
    depends_on: access
    properties:
      network: {get_resource: net}
      security_groups: {if: [changed, [default], [access, {get_resource: peers}]]}
      fixed_ips:
        - {subnet_id: {get_resource: subnet}, ip_address: 10.30.0.10}
      allowed_address_pairs: {if: [changed, [], [{ip_address: 10.30.0.64/28}]]}
      tags: [front]

  moved_port:
    type: OS::Neutron::Port
    properties:
      network: {get_resource: net}
      mac_address: {if: [changed, "fa:16:3e:00:30:02", "fa:16:3e:00:30:01"]}
      fixed_ips:
        - ip_address: 10.30.0.11

  bare_port:
    type: OS::Neutron::Port
    properties:
      network: {get_resource: net}
      no_fixed_ips: true
      port_security_enabled: false
      admin_state_up: {get_param: changed}
      device_owner: spare

  address:
    type: OS::Neutron::FloatingIP
    properties:
      floating_network: {get_param: public_network}

  association:
    type: OS::Neutron::FloatingIPAssociation
    depends_on: [interface, gateway]
    properties:
      floatingip_id: {get_resource: address}
      port_id: {get_resource: port}

outputs:
  net:
    value: [{get_attr: [net, name]}, {get_attr: [net, mtu]}, {get_attr: [net, admin_state_up]}]
  subnet:
    value: [{get_attr: [subnet, cidr]}, {get_attr: [subnet, ip_version]}, {get_attr: [side_subnet, gateway_ip]}]
  port:
    value: [{get_attr: [port, subnets, 0, cidr]}, {get_attr: [port, network, mtu]}, {get_attr: [port, show, tags]}]
  references:
    value: [{get_resource: interface}, {get_resource: gateway}, {get_resource: route}, {get_resource: routes}]
  address:
    value: {get_attr: [address, floating_ip_address]}
