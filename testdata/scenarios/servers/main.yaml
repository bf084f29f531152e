heat_template_version: 2021-04-16

description: The Nova types. The parameter "changed" rebuilds, renames, rewires and replaces servers.

parameters:
  image:
    type: string
  other_image:
    type: string
  flavor:
    type: string
  public_network:
    type: string
  changed:
    type: boolean
    default: false

conditions:
  changed: {get_param: changed}

resources:
  key:
    type: OS::Nova::KeyPair
    properties:
      name: servers-key
      public_key: ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIJdxiI7vbzb+Sg2RoDRggHGjjwdTLCv86QepbRTVa/D5

  group:
    type: OS::Nova::ServerGroup
    properties:
      name: spread
      rules: {max_server_per_host: 3}

  net:
    type: OS::Neutron::Net
    properties:
      name: front

  subnet:
    type: OS::Neutron::Subnet
    properties:
      network: {get_resource: net}
      cidr: 10.40.0.0/24
      allocation_pools:
        - {start: 10.40.0.100, end: 10.40.0.199}

  back_net:
    type: OS::Neutron::Net
    properties:
      name: back

  back_subnet:
    type: OS::Neutron::Subnet
    properties:
      network: {get_resource: back_net}
      cidr: 10.41.0.0/24
      allocation_pools:
        - {start: 10.41.0.100, end: 10.41.0.199}

  router:
    type: OS::Neutron::Router
    properties:
      external_gateway_info: {network: {get_param: public_network}}

  interface:
    type: OS::Neutron::RouterInterface
    properties:
      router: {get_resource: router}
      subnet: {get_resource: subnet}

  access:
    type: OS::Neutron::SecurityGroup

  rewired:
    type: OS::Nova::Server
    properties:
      name: {if: [changed, rewired-2, rewired]}
      image: {if: [changed, {get_param: other_image}, {get_param: image}]}
      flavor: {get_param: flavor}
      key_name: {get_resource: key}
      security_groups: [{get_resource: access}]
      scheduler_hints: {group: {get_resource: group}}
      metadata: {if: [changed, {kept: "1", new: [1, true]}, {kept: 1, old: {a: b}}]}
      tags: {if: [changed, [b, c], [a, b]]}
      networks:
        if:
          - changed
          - - {network: {get_resource: net}, fixed_ip: 10.40.0.10}
            - {network: {get_resource: back_net}, fixed_ip: 10.41.0.201}
            - {subnet: {get_resource: subnet}, fixed_ip: 10.40.0.12}
          - - {network: {get_resource: net}, fixed_ip: 10.40.0.10}
            - {subnet: {get_resource: back_subnet}, fixed_ip: 10.41.0.200}
      user_data: {if: [changed, "#!/bin/sh\necho two", "#!/bin/sh\necho one"]}
      user_data_update_policy: IGNORE

  address:
    type: OS::Neutron::FloatingIP
    properties:
      floating_network: {get_param: public_network}

  replaced:
    type: OS::Nova::Server
    depends_on: interface
    properties:
      name: replaced
      flavor: {get_param: flavor}
      config_drive: true
      diskConfig: AUTO
      block_device_mapping_v2:
        - {image: {get_param: image}, volume_size: 1, delete_on_termination: true, device_name: vda}
      networks:
        - {subnet: {get_resource: subnet}, fixed_ip: {if: [changed, 10.40.0.21, 10.40.0.20]}}
      user_data_format: RAW
      user_data: {if: [changed, "Zm9v", "naïve"]}

  old_address:
    type: OS::Nova::FloatingIP
    properties:
      pool: {get_param: public_network}

  disk:
    type: OS::Cinder::Volume
    properties:
      size: 1
      image: {get_param: image}

  from_volume:
    type: OS::Nova::Server
    depends_on: interface
    properties:
      flavor: {get_param: flavor}
      block_device_mapping:
        - {device_name: vda, volume_id: {get_resource: disk}}
      networks:
        - {subnet: {get_resource: subnet}, floating_ip: {get_resource: address}}
      user_data_format: RAW

  plain:
    type: OS::Nova::Server
    depends_on: interface
    properties:
      name: plain
      image: {get_param: image}
      flavor: {get_param: flavor}
      networks:
        - network: {get_resource: net}
      user_data_format: RAW

  old_association:
    type: OS::Nova::FloatingIPAssociation
    properties:
      floating_ip: {get_resource: old_address}
      server_id: {get_resource: plain}

outputs:
  key:
    value: {get_resource: key}
  rewired:
    value: [{get_attr: [rewired, name]}, {get_attr: [rewired, tags]}, {get_attr: [rewired, networks, back]}]
  replaced:
    value:
      - {get_attr: [replaced, first_address]}
      - {get_attr: [replaced, addresses, front, 0, port]}
      - {get_attr: [replaced, addresses, front, 0, version]}
      - {get_attr: [replaced, addresses, {get_resource: net}, 0, subnets, 0, cidr]}
      - {get_attr: [replaced, accessIPv4]}
  old_address:
    value: [{get_attr: [old_address, ip]}, {get_attr: [old_address, pool]}]
