heat_template_version: 2021-04-16
description: What the stacks of a run share. Each output is the value of their parameter of that name.
parameters:
  domain: {type: string}
  key_pem: {type: string, hidden: true}
  certificate_pem: {type: string}
resources:
  network: {type: OS::Neutron::Net}
  subnet: {type: OS::Neutron::Subnet, properties: {network: {get_resource: network}, cidr: 10.0.0.0/16}}
  router: {type: OS::Neutron::Router, properties: {external_gateway_info: {network: public}}}
  interface: {type: OS::Neutron::RouterInterface, properties: {router: {get_resource: router}, subnet: {get_resource: subnet}}}
  group: {type: OS::Neutron::SecurityGroup}
  zone: {type: OS::Designate::Zone, properties: {name: {get_param: domain}, email: admin@lab.example}}
  key: {type: OS::Barbican::Secret, properties: {payload: {get_param: key_pem}, payload_content_type: text/plain}}
  certificate: {type: OS::Barbican::Secret, properties: {payload: {get_param: certificate_pem}, payload_content_type: text/plain}}
  certificates:
    type: OS::Barbican::CertificateContainer
    properties: {certificate_ref: {get_resource: certificate}, private_key_ref: {get_resource: key}}
outputs:
  shared_network: {value: {get_resource: network}}
  shared_subnet: {value: {get_resource: subnet}}
  shared_group: {value: {get_resource: group}}
  shared_zone: {value: {get_resource: zone}}
  shared_domain: {value: {get_param: domain}}
  shared_secret: {value: {get_resource: key}}
  shared_certificates: {value: {get_resource: certificates}}
