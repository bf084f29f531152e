heat_template_version: 2021-04-16

description: A router and all that hangs on it.

parameters:
  changed:
    type: boolean

conditions:
  changed: {get_param: changed}

resources:
  router:
    type: OS::Neutron::Router
    properties:
      name: {if: [changed, second, first]}

  gateway:
    type: OS::Neutron::RouterGateway
    properties:
      router_id: {get_resource: router}
      network: public

  interface:
    type: OS::Neutron::RouterInterface
    properties:
      router: {get_resource: router}
      subnet: private-subnet

  route:
    type: OS::Neutron::ExtraRoute
    depends_on: interface
    properties:
      router_id: {get_resource: router}
      destination: {if: [changed, 10.91.0.0/16, 10.90.0.0/16]}
      nexthop: 10.0.0.9

  routes:
    type: OS::Neutron::ExtraRouteSet
    depends_on: interface
    properties:
      router: {get_resource: router}
      routes:
        - {destination: {if: [changed, 10.93.0.0/16, 10.92.0.0/16]}, nexthop: 10.0.0.9}
