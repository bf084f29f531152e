heat_template_version: 2021-04-16
description: A load balancer that a few stacks use, one after the other.
parameters:
  shared_subnet: {type: string}
resources:
  balancer: {type: OS::Octavia::LoadBalancer, properties: {vip_subnet: {get_param: shared_subnet}}}
outputs:
  shared_balancer: {value: {get_resource: balancer}}
