share:
  share: 14
  resources:
    share: {type: OS::Manila::Share, properties: {share_protocol: NFS, size: 1}}
access-by-address:
  share: 13
  resources:
    share: {type: OS::Manila::Share, properties: {share_protocol: NFS, size: 1, access_rules: [{access_type: ip, access_to: 10.0.0.0/24, access_level: rw}]}}
  values:
    access_to: [10.0.0.1, 10.0.0.1/24, 0.0.0.0/0, 10.0.0.0/33, 10.0.0.0/255.255.255.0, 10.0.0, "fd00::/64", host.example, "", "*", 10.0.0.1-10.0.0.9]
access-by-user:
  share: 8
  resources:
    share: {type: OS::Manila::Share, properties: {share_protocol: CIFS, size: 1, access_rules: [{access_type: user, access_to: alice, access_level: ro}]}}
  values:
    access_to: [bob, a b c, 'DOMAIN\alice', alice@lab.example, a/b/c, "....", a×255, a×256, élise, alice$]
share-network:
  share: 8
  subjects: [shares]
  resources:
    network: {type: OS::Neutron::Net}
    subnet: {type: OS::Neutron::Subnet, properties: {network: {get_resource: network}, cidr: 10.1.0.0/24}}
    shares: {type: OS::Manila::ShareNetwork, properties: {neutron_network: {get_resource: network}, neutron_subnet: {get_resource: subnet}}}
  spares:
    network2: {type: OS::Neutron::Net}
    ldap: {type: OS::Manila::SecurityService, properties: {type: ldap}}
    ldap2: {type: OS::Manila::SecurityService, properties: {type: ldap}}
  values:
    cidr: []
    security_services: [[{get_resource: ldap}], [{get_resource: ldap}, {get_resource: ldap2}], [{get_resource: ldap}, {get_resource: ldap}], [{get_resource: network}]]
security-service:
  share: 7
  resources:
    service: {type: OS::Manila::SecurityService, properties: {type: ldap, server: ldap.example}}
share-type:
  share: 7
  admin: true
  global: true
  resources:
    kind: {type: OS::Manila::ShareType, properties: {name: type-UNIQUE, driver_handles_share_servers: false, is_public: false}}
