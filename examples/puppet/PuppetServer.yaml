heat_template_version: 2021-04-16

description: >
  A team's own server, in place of every OS::Nova::Server. Heat holds it to that
  type's interface, so it has an output for each attribute.

parameters:
  image: {type: string}
  flavor: {type: string}
  networks:
    type: comma_delimited_list
    description: Heat flattens a list of maps, to items such as .member.0.network=private

resources:
  server:
    type: OS::Heat::PuppetSlaveServer
    properties:
      image: {get_param: image}
      flavor: {get_param: flavor}
      networks:
        - network: {str_split: ["=", {get_param: [networks, 0]}, 1]}
      metadata: {team: platform}

outputs:
  OS::stack_id: {value: {get_resource: server}}
  name: {value: {get_attr: [server, name]}}
  addresses: {value: {get_attr: [server, addresses]}}
  networks: {value: {get_attr: [server, networks]}}
  first_address: {value: {get_attr: [server, first_address]}}
  accessIPv4: {value: {get_attr: [server, accessIPv4]}}
  accessIPv6: {value: {get_attr: [server, accessIPv6]}}
  instance_name: {value: {get_attr: [server, instance_name]}}
  console_urls: {value: {get_attr: [server, console_urls]}}
  tags: {value: {get_attr: [server, tags]}}
  os_collect_config: {value: {get_attr: [server, os_collect_config]}}
