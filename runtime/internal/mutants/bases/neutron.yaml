network:
  share: 18
  resources:
    network: {type: OS::Neutron::Net, properties: {}}
subnet:
  share: 42
  subjects: [subnet]
  resources:
    network: {type: OS::Neutron::Net}
    subnet: {type: OS::Neutron::Subnet, properties: {network: {get_resource: network}, cidr: 10.1.0.0/24}}
  values: &ipv4 {prefixlen: [], ipv6_ra_mode: [], ipv6_address_mode: []}
subnet-in-full:
  share: 30
  subjects: [subnet]
  resources:
    network: {type: OS::Neutron::Net}
    subnet:
      type: OS::Neutron::Subnet
      properties:
        network: {get_resource: network}
        cidr: 10.1.0.0/24
        gateway_ip: 10.1.0.1
        allocation_pools: [{start: 10.1.0.10, end: 10.1.0.99}, {start: 10.1.0.150, end: 10.1.0.200}]
        dns_nameservers: [192.0.2.53]
        host_routes: [{destination: 10.9.0.0/24, nexthop: 10.1.0.2}]
  values: *ipv4
subnet-v6:
  share: 20
  subjects: [subnet]
  resources:
    network: {type: OS::Neutron::Net, properties: {value_specs: {mtu: 1400}}}
    subnet:
      type: OS::Neutron::Subnet
      properties: {network: {get_resource: network}, ip_version: 6, cidr: "fd00:1::/64", ipv6_ra_mode: slaac, ipv6_address_mode: slaac}
  values: {prefixlen: []}
two-subnets:
  share: 7
  subjects: []
  resources:
    network: {type: OS::Neutron::Net}
    subnet: {type: OS::Neutron::Subnet, properties: {network: {get_resource: network}, cidr: 10.1.0.0/24}}
    subnet2: {type: OS::Neutron::Subnet, properties: {network: {get_resource: network}, cidr: 10.2.0.0/24}}
subnet-pool:
  share: 16
  resources:
    pool: {type: OS::Neutron::SubnetPool, properties: {prefixes: [10.1.0.0/16], min_prefixlen: 20, default_prefixlen: 24, max_prefixlen: 28}}
  spares:
    address_scope: {type: OS::Neutron::AddressScope}
    address_scope6: {type: OS::Neutron::AddressScope, properties: {ip_version: 6}}
subnet-from-pool:
  share: 13
  subjects: [subnet]
  resources:
    network: {type: OS::Neutron::Net}
    pool: {type: OS::Neutron::SubnetPool, properties: {prefixes: [10.1.0.0/16], min_prefixlen: 20, max_prefixlen: 28}}
    subnet: {type: OS::Neutron::Subnet, properties: {network: {get_resource: network}, subnetpool: {get_resource: pool}, prefixlen: 24}}
  values: {cidr: [], ipv6_ra_mode: [], ipv6_address_mode: []}
port:
  share: 27
  resources:
    port: {type: OS::Neutron::Port, properties: {network: {get_param: shared_network}, allowed_address_pairs: [{ip_address: 10.0.0.5}]}}
  spares:
    group: {type: OS::Neutron::SecurityGroup}
port-without-security:
  share: 5
  resources:
    port: {type: OS::Neutron::Port, properties: {network: {get_param: shared_network}, port_security_enabled: false}}
  spares:
    group: {type: OS::Neutron::SecurityGroup}
  values: {mac_address: [], dns_name: []}
port-with-address:
  share: 22
  subjects: [port]
  resources:
    network: {type: OS::Neutron::Net}
    subnet: {type: OS::Neutron::Subnet, properties: {network: {get_resource: network}, cidr: 10.1.0.0/24}}
    port:
      type: OS::Neutron::Port
      properties: {network: {get_resource: network}, fixed_ips: [{subnet: {get_resource: subnet}, ip_address: 10.1.0.10}]}
  spares:
    network2: {type: OS::Neutron::Net}
    subnet2: {type: OS::Neutron::Subnet, properties: {network: {get_resource: network2}, cidr: 10.2.0.0/24}}
    subnet6:
      type: OS::Neutron::Subnet
      properties: {network: {get_resource: network}, ip_version: 6, cidr: "fd00:1::/64", ipv6_ra_mode: slaac, ipv6_address_mode: slaac}
  values: {mac_address: [], dns_name: [], allowed_address_pairs: [], security_groups: []}
security-group:
  share: 32
  resources:
    group:
      type: OS::Neutron::SecurityGroup
      properties: {rules: [{protocol: tcp, port_range_min: 80, port_range_max: 90, remote_ip_prefix: 10.0.0.0/8}]}
  spares:
    remote_group: {type: OS::Neutron::SecurityGroup}
icmp-rule:
  share: 12
  resources:
    group: {type: OS::Neutron::SecurityGroup, properties: {rules: [{protocol: icmp, port_range_min: 8, port_range_max: 0}]}}
security-group-rule:
  share: 24
  subjects: [rule]
  resources:
    group: {type: OS::Neutron::SecurityGroup}
    rule:
      type: OS::Neutron::SecurityGroupRule
      properties: {security_group: {get_resource: group}, protocol: udp, port_range_min: 53, port_range_max: 53, remote_ip_prefix: 10.0.0.0/8}
  spares:
    remote_group: {type: OS::Neutron::SecurityGroup}
router:
  share: 8
  resources:
    router: {type: OS::Neutron::Router, properties: {}}
router-interface:
  share: 11
  subjects: [interface]
  resources:
    network: {type: OS::Neutron::Net}
    subnet: {type: OS::Neutron::Subnet, properties: {network: {get_resource: network}, cidr: 10.1.0.0/24, gateway_ip: 10.1.0.1}}
    router: {type: OS::Neutron::Router}
    interface: {type: OS::Neutron::RouterInterface, properties: {router: {get_resource: router}, subnet: {get_resource: subnet}}}
  spares:
    port: {type: OS::Neutron::Port, properties: {network: {get_resource: network}, fixed_ips: [{subnet: {get_resource: subnet}}]}}
    subnet6:
      type: OS::Neutron::Subnet
      properties: {network: {get_resource: network}, ip_version: 6, cidr: "fd00:1::/64", ipv6_address_mode: slaac}
route:
  share: 10
  subjects: [route]
  resources:
    network: {type: OS::Neutron::Net}
    subnet: {type: OS::Neutron::Subnet, properties: {network: {get_resource: network}, cidr: 10.1.0.0/24}}
    router: {type: OS::Neutron::Router}
    interface: {type: OS::Neutron::RouterInterface, properties: {router: {get_resource: router}, subnet: {get_resource: subnet}}}
    route:
      type: OS::Neutron::ExtraRoute
      depends_on: interface
      properties: {router_id: {get_resource: router}, destination: 10.9.0.0/24, nexthop: 10.1.0.2}
route-set:
  share: 8
  subjects: [routes]
  resources:
    network: {type: OS::Neutron::Net}
    subnet: {type: OS::Neutron::Subnet, properties: {network: {get_resource: network}, cidr: 10.1.0.0/24}}
    router: {type: OS::Neutron::Router}
    interface: {type: OS::Neutron::RouterInterface, properties: {router: {get_resource: router}, subnet: {get_resource: subnet}}}
    routes:
      type: OS::Neutron::ExtraRouteSet
      depends_on: interface
      properties: {router: {get_resource: router}, routes: [{destination: 10.9.0.0/24, nexthop: 10.1.0.2}]}
floating-ip:
  share: 11
  resources:
    floating: {type: OS::Neutron::FloatingIP, properties: {floating_network: public}}
  spares:
    floating_network: {type: OS::Neutron::Net}
  values: {fixed_ip_address: [10.0.0.5, "fd00:1::5"]}
association:
  share: 7
  subjects: [association]
  resources:
    port: {type: OS::Neutron::Port, properties: {network: {get_param: shared_network}}}
    floating: {type: OS::Neutron::FloatingIP, properties: {floating_network: public}}
    association: {type: OS::Neutron::FloatingIPAssociation, properties: {floatingip_id: {get_resource: floating}, port_id: {get_resource: port}}}
  spares:
    network: {type: OS::Neutron::Net}
    subnet: {type: OS::Neutron::Subnet, properties: {network: {get_resource: network}, cidr: 10.1.0.0/24}}
    unrouted: {type: OS::Neutron::Port, properties: {network: {get_resource: network}, fixed_ips: [{subnet: {get_resource: subnet}}]}}
    bare: {type: OS::Neutron::Port, properties: {network: {get_param: shared_network}, no_fixed_ips: true}}
  values: {fixed_ip_address: ["fd00:1::5", {get_attr: [port, fixed_ips, 0, ip_address]}, {get_attr: [floating, floating_ip_address]}]}
port-forward:
  share: 8
  subjects: [forward]
  resources:
    port: {type: OS::Neutron::Port, properties: {network: {get_param: shared_network}}}
    floating: {type: OS::Neutron::FloatingIP, properties: {floating_network: public}}
    forward:
      type: OS::Neutron::FloatingIPPortForward
      properties:
        floating_ip: {get_resource: floating}
        external_port: 2222
        internal_port: {get_resource: port}
        internal_ip_address: {get_attr: [port, fixed_ips, 0, ip_address]}
        internal_port_number: 22
        protocol: tcp
  values: {internal_ip_address: ["fd00:1::5", {get_attr: [floating, floating_ip_address]}]}
trunk:
  share: 13
  subjects: [trunk]
  resources:
    parent: {type: OS::Neutron::Port, properties: {network: {get_param: shared_network}}}
    child: {type: OS::Neutron::Port, properties: {network: {get_param: shared_network}}}
    trunk:
      type: OS::Neutron::Trunk
      properties: {port: {get_resource: parent}, sub_ports: [{port: {get_resource: child}, segmentation_type: vlan, segmentation_id: 7}]}
  spares:
    other: {type: OS::Neutron::Port, properties: {network: {get_param: shared_network}}}
  values:
    sub_ports:
      - [{port: {get_resource: child}, segmentation_type: vlan, segmentation_id: 7}, {port: {get_resource: other}, segmentation_type: vlan, segmentation_id: 7}]
      - [{port: {get_resource: child}, segmentation_type: vlan, segmentation_id: 7}, {port: {get_resource: other}, segmentation_type: vlan, segmentation_id: 8}]
      - [{port: {get_resource: child}, segmentation_type: vlan, segmentation_id: 7}, {port: {get_resource: child}, segmentation_type: vlan, segmentation_id: 8}]
bandwidth:
  share: 16
  admin: true
  resources:
    policy: {type: OS::Neutron::QoSPolicy, properties: {}}
    limit: {type: OS::Neutron::QoSBandwidthLimitRule, properties: {policy: {get_resource: policy}, max_kbps: 1000}}
    minimum:
      type: OS::Neutron::QoSMinimumBandwidthRule
      depends_on: limit
      properties: {policy: {get_resource: policy}, min_kbps: 1000}
packets:
  share: 8
  admin: true
  subjects: [marking, rate]
  resources:
    policy: {type: OS::Neutron::QoSPolicy}
    marking: {type: OS::Neutron::QoSDscpMarkingRule, properties: {policy: {get_resource: policy}, dscp_mark: 8}}
    rate: {type: OS::Neutron::QoSMinimumPacketRateRule, properties: {policy: {get_resource: policy}, min_kpps: 10}}
rbac:
  share: 9
  subjects: [sharing]
  resources:
    network: {type: OS::Neutron::Net}
    sharing:
      type: OS::Neutron::RBACPolicy
      properties: {object_type: network, object_id: {get_resource: network}, action: access_as_shared, target_tenant: a×32}
  spares:
    group: {type: OS::Neutron::SecurityGroup}
provider-network:
  share: 13
  admin: true
  global: true
  resources:
    network: {type: OS::Neutron::ProviderNet, properties: {network_type: vlan, physical_network: physnet1, segmentation_id: SERIAL, shared: false}}
segment:
  share: 11
  admin: true
  global: true
  subjects: [segment]
  resources:
    network: {type: OS::Neutron::Net}
    segment:
      type: OS::Neutron::Segment
      properties: {network: {get_resource: network}, network_type: vlan, physical_network: physnet2, segmentation_id: SERIAL}
