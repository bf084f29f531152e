# The stacks that share a load balancer must not share a listener's port, so only "listener" varies it.
load-balancer:
  share: 9
  subjects: [balancer]
  resources:
    network: {type: OS::Neutron::Net}
    subnet: {type: OS::Neutron::Subnet, properties: {network: {get_resource: network}, cidr: 10.1.0.0/24}}
    balancer: {type: OS::Octavia::LoadBalancer, properties: {vip_subnet: {get_resource: subnet}, vip_address: 10.1.0.10}}
listener:
  share: 20
  resources:
    listener: {type: OS::Octavia::Listener, properties: {loadbalancer: {get_param: shared_balancer}, protocol: HTTP, protocol_port: SERIAL}}
  spares:
    default_pool: &pool
      type: OS::Octavia::Pool
      properties: {loadbalancer: {get_param: shared_balancer}, protocol: HTTP, lb_algorithm: ROUND_ROBIN}
    default_pool_udp: &udp
      type: OS::Octavia::Pool
      properties: {loadbalancer: {get_param: shared_balancer}, protocol: UDP, lb_algorithm: ROUND_ROBIN}
tls-listener:
  share: 7
  resources:
    listener:
      type: OS::Octavia::Listener
      properties:
        loadbalancer: {get_param: shared_balancer}
        protocol: TERMINATED_HTTPS
        protocol_port: SERIAL
        default_tls_container_ref: {get_param: shared_certificates}
  values: {protocol_port: [], allowed_cidrs: [], connection_limit: []}
pool:
  share: 14
  resources:
    pool:
      type: OS::Octavia::Pool
      properties:
        loadbalancer: {get_param: shared_balancer}
        protocol: HTTP
        lb_algorithm: ROUND_ROBIN
        session_persistence: {type: APP_COOKIE, cookie_name: session}
pool-of-listener:
  share: 10
  subjects: [pool]
  resources:
    listener: &listener
      type: OS::Octavia::Listener
      properties: {loadbalancer: {get_param: shared_balancer}, protocol: HTTP, protocol_port: SERIAL}
    pool: {type: OS::Octavia::Pool, properties: {listener: {get_resource: listener}, protocol: HTTP, lb_algorithm: ROUND_ROBIN}}
  values: {protocol_port: []}
udp-pool:
  share: 7
  subjects: [pool]
  resources:
    listener: {type: OS::Octavia::Listener, properties: {loadbalancer: {get_param: shared_balancer}, protocol: UDP, protocol_port: SERIAL}}
    pool: {type: OS::Octavia::Pool, properties: {listener: {get_resource: listener}, protocol: UDP, lb_algorithm: SOURCE_IP}}
  values: {protocol_port: []}
member:
  share: 12
  subjects: [member]
  resources:
    pool: *pool
    member: {type: OS::Octavia::PoolMember, properties: {pool: {get_resource: pool}, address: 10.0.0.20, protocol_port: 80}}
monitor:
  share: 20
  subjects: [monitor]
  resources:
    pool: *pool
    monitor: {type: OS::Octavia::HealthMonitor, properties: {pool: {get_resource: pool}, type: HTTP, delay: 5, timeout: 3, max_retries: 3, url_path: /health}}
udp-monitor:
  share: 8
  subjects: [monitor]
  resources:
    pool: *udp
    monitor: {type: OS::Octavia::HealthMonitor, properties: {pool: {get_resource: pool}, type: UDP-CONNECT, delay: 5, timeout: 3, max_retries: 3}}
l7-policy:
  share: 12
  subjects: [policy]
  resources:
    listener: *listener
    policy: {type: OS::Octavia::L7Policy, properties: {listener: {get_resource: listener}, action: REDIRECT_TO_URL, redirect_url: "https://www.example/"}}
  spares: {redirect_pool: *pool}
  values: {protocol_port: []}
l7-rule:
  share: 13
  subjects: [rule]
  resources:
    listener: *listener
    policy: {type: OS::Octavia::L7Policy, properties: {listener: {get_resource: listener}, action: REJECT}}
    rule: {type: OS::Octavia::L7Rule, properties: {l7policy: {get_resource: policy}, type: HEADER, key: X-Kind, compare_type: REGEX, value: "^a.*"}}
  values: {protocol_port: []}
