heat_template_version: 2021-04-16

description: A server whose replacement wants its port and one of its addresses, in a zone that may not exist.

parameters:
  zone: {type: string, default: nova}
  address: {type: string, default: ""}

conditions:
  pinned: {not: {equals: [{get_param: address}, ""]}}

resources:
  port:
    type: OS::Neutron::Port
    properties: {network: private}

  db:
    type: OS::Nova::Server
    properties:
      availability_zone: {get_param: zone}
      image: cirros
      flavor: m1.tiny
      user_data_format: RAW
      networks:
        - {port: {get_resource: port}}
        - {network: private, fixed_ip: {if: [pinned, {get_param: address}]}}

outputs:
  db: {value: {get_resource: db}}
  port: {value: {get_resource: port}}
