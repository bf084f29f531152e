heat_template_version: 2021-04-16

description: >
  Octavia's types. The update changes some in place, and replaces a listener, a pool, a member and a monitor by others that
  want their places.

parameters:
  changed:
    type: boolean

conditions:
  changed: {get_param: changed}

resources:
  balancer:
    type: OS::Octavia::LoadBalancer
    properties: {vip_subnet: private-subnet, description: {if: [changed, second, first]}}
  listener:
    type: OS::Octavia::Listener
    properties: {loadbalancer: {get_resource: balancer}, protocol: HTTP, protocol_port: 80}
  pool:
    type: OS::Octavia::Pool
    properties: {listener: {get_resource: listener}, protocol: {if: [changed, PROXY, HTTP]}, lb_algorithm: ROUND_ROBIN}
  policy:
    type: OS::Octavia::L7Policy
    properties: {listener: {get_resource: listener}, action: REJECT, position: 1}
  rule:
    type: OS::Octavia::L7Rule
    properties: {l7policy: {get_resource: policy}, type: PATH, compare_type: EQUAL_TO, value: {if: [changed, /b, /a]}}
  other_pool:
    type: OS::Octavia::Pool
    properties: {loadbalancer: {get_resource: balancer}, protocol: HTTP, lb_algorithm: ROUND_ROBIN}
  other_listener:
    type: OS::Octavia::Listener
    properties:
      loadbalancer: {get_resource: balancer}
      protocol: {if: [changed, TCP, HTTP]}
      protocol_port: 81
      default_pool: {get_resource: other_pool}
  member:
    type: OS::Octavia::PoolMember
    properties: {pool: {get_resource: other_pool}, address: 10.0.0.5, protocol_port: 80, monitor_port: {if: [changed, 82, 81]}}
  fellow: # the two go in one batch
    type: OS::Octavia::PoolMember
    properties: {pool: {get_resource: other_pool}, address: 10.0.0.6, protocol_port: 80}
  monitor:
    type: OS::Octavia::HealthMonitor
    properties: {pool: {get_resource: other_pool}, type: {if: [changed, HTTP, TCP]}, delay: 5, timeout: 3, max_retries: 3}
