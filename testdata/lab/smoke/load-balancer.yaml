heat_template_version: 2018-08-31
description: A load balancer that ends TLS, with its certificate in Barbican.

parameters:
  key_pem: {type: string, hidden: true}
  certificate_pem: {type: string}

resources:
  key:
    type: OS::Barbican::Secret
    properties: {payload: {get_param: key_pem}, payload_content_type: text/plain}
  certificate:
    type: OS::Barbican::Secret
    properties: {payload: {get_param: certificate_pem}, payload_content_type: text/plain}
  container:
    type: OS::Barbican::CertificateContainer
    properties: {certificate_ref: {get_resource: certificate}, private_key_ref: {get_resource: key}}
  network:
    type: OS::Neutron::Net
  subnet:
    type: OS::Neutron::Subnet
    properties: {network: {get_resource: network}, cidr: 10.2.0.0/24}
  balancer:
    type: OS::Octavia::LoadBalancer
    properties: {vip_subnet: {get_resource: subnet}, vip_address: 10.2.0.10}
  listener:
    type: OS::Octavia::Listener
    properties:
      loadbalancer: {get_resource: balancer}
      protocol: TERMINATED_HTTPS
      protocol_port: 443
      default_tls_container_ref: {get_resource: container}
  pool:
    type: OS::Octavia::Pool
    properties: {listener: {get_resource: listener}, protocol: HTTP, lb_algorithm: ROUND_ROBIN}
  member:
    type: OS::Octavia::PoolMember
    properties: {pool: {get_resource: pool}, address: 10.2.0.20, protocol_port: 80, subnet: {get_resource: subnet}}
  monitor:
    type: OS::Octavia::HealthMonitor
    properties: {pool: {get_resource: pool}, type: HTTP, delay: 5, timeout: 3, max_retries: 3}

outputs:
  protocol:
    value: {get_attr: [listener, show, protocol]}
  address:
    value: {get_attr: [balancer, vip_address]}
