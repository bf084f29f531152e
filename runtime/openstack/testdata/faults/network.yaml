heat_template_version: 2021-04-16

description: A network, and a port that is replaced and keeps its address.

parameters:
  changed:
    type: boolean

conditions:
  changed: {get_param: changed}

resources:
  net:
    type: OS::Neutron::Net
    properties:
      tags: {if: [changed, [b], [a]]}

  subnet:
    type: OS::Neutron::Subnet
    properties:
      network: {get_resource: net}
      cidr: 10.30.0.0/24
      dns_nameservers: {if: [changed, [], [192.0.2.53]]}

  access:
    type: OS::Neutron::SecurityGroup
    properties:
      rules:
        - {protocol: icmp}
        - {direction: {if: [changed, ingress, egress]}, protocol: udp}

  rule:
    type: OS::Neutron::SecurityGroupRule
    properties:
      security_group: {get_resource: access}
      protocol: {if: [changed, tcp, sctp]}

  port:
    type: OS::Neutron::Port
    properties:
      network: {get_resource: net}
      mac_address: {if: [changed, "fa:16:3e:00:30:02", "fa:16:3e:00:30:01"]}
      fixed_ips:
        - {subnet: {get_resource: subnet}, ip_address: 10.30.0.11}
      security_groups: [{get_resource: access}]
