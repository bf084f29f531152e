heat_template_version: 2018-08-31
description: A segment, a QoS policy that another project may use, a trunk and a forwarded port. It needs an admin.

resources:
  network:
    type: OS::Neutron::Net
  segment:
    type: OS::Neutron::Segment
    properties: {network: {get_resource: network}, network_type: vxlan}
  subnet:
    type: OS::Neutron::Subnet
    properties: {network: {get_resource: network}, cidr: 10.3.0.0/24}
  policy:
    type: OS::Neutron::QoSPolicy
  limit:
    type: OS::Neutron::QoSBandwidthLimitRule
    properties: {policy: {get_resource: policy}, max_kbps: 1000}
  sharing:
    type: OS::Neutron::RBACPolicy
    properties: {object_type: qos_policy, object_id: {get_resource: policy}, action: access_as_shared, target_tenant: other}
  parent:
    type: OS::Neutron::Port
    properties:
      network: {get_resource: network}
      fixed_ips: [{subnet: {get_resource: subnet}, ip_address: 10.3.0.10}]
      qos_policy: {get_resource: policy}
      dns_name: parent
  child:
    type: OS::Neutron::Port
    properties: {network: {get_resource: network}, fixed_ips: [{subnet: {get_resource: subnet}, ip_address: 10.3.0.11}]}
  trunk:
    type: OS::Neutron::Trunk
    properties:
      port: {get_resource: parent}
      sub_ports: [{port: {get_resource: child}, segmentation_type: vlan, segmentation_id: 7}]
  router:
    type: OS::Neutron::Router
    properties: {external_gateway_info: {network: public}}
  interface:
    type: OS::Neutron::RouterInterface
    properties: {router: {get_resource: router}, subnet: {get_resource: subnet}}
  floating_ip:
    type: OS::Neutron::FloatingIP
    properties: {floating_network: public}
  forward:
    type: OS::Neutron::FloatingIPPortForward
    depends_on: interface
    properties:
      floating_ip: {get_resource: floating_ip}
      external_port: 2222
      internal_port: {get_resource: parent}
      internal_ip_address: 10.3.0.10
      internal_port_number: 22
      protocol: tcp

outputs:
  fqdn:
    value: {get_attr: [parent, dns_assignment, 0, fqdn]}
  vlan:
    value: {get_attr: [trunk, show, sub_ports, 0, segmentation_id]}
