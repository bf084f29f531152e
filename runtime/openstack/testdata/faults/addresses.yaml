heat_template_version: 2021-04-16

description: Floating IPs of both generations, which move to a server's replacement.

parameters:
  changed:
    type: boolean

conditions:
  changed: {get_param: changed}

resources:
  router:
    type: OS::Neutron::Router
    properties:
      external_gateway_info: {network: public}

  interface:
    type: OS::Neutron::RouterInterface
    properties:
      router: {get_resource: router}
      subnet: private-subnet

  port:
    type: OS::Neutron::Port
    properties:
      network: private

  address:
    type: OS::Neutron::FloatingIP
    properties:
      floating_network: public

  association:
    type: OS::Neutron::FloatingIPAssociation
    depends_on: interface
    properties:
      floatingip_id: {get_resource: address}
      port_id: {get_resource: port}

  server:
    type: OS::Nova::Server
    properties:
      image: cirros
      flavor: m1.tiny
      networks:
        - subnet: private-subnet
      user_data_format: RAW
      user_data: {if: [changed, two, one]}

  old_address:
    type: OS::Nova::FloatingIP
    properties:
      pool: public

  old_association:
    type: OS::Nova::FloatingIPAssociation
    depends_on: interface
    properties:
      floating_ip: {get_resource: old_address}
      server_id: {get_resource: server}
