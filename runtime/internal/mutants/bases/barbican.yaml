secret:
  share: 20
  resources:
    secret: {type: OS::Barbican::Secret, properties: {payload: words, payload_content_type: text/plain}}
binary-secret:
  share: 10
  resources:
    secret:
      type: OS::Barbican::Secret
      properties: {payload: d29yZHM=, payload_content_type: application/octet-stream, payload_content_encoding: base64}
key-order:
  share: 18
  resources:
    order: {type: OS::Barbican::Order, properties: {type: key, algorithm: aes, bit_length: 256, mode: cbc}}
  values: {pass_phrase: []}
pair-order:
  share: 9
  resources:
    order: {type: OS::Barbican::Order, properties: {type: asymmetric, algorithm: rsa, bit_length: 1024}}
container:
  share: 8
  subjects: [container]
  resources:
    secret: &secret {type: OS::Barbican::Secret, properties: {payload: words, payload_content_type: text/plain}}
    container:
      type: OS::Barbican::GenericContainer
      properties: {secrets: [{name: a, ref: {get_resource: secret}}, {name: b, ref: {get_param: shared_secret}}]}
  spares:
    order: {type: OS::Barbican::Order, properties: {type: key, algorithm: aes, bit_length: 256}}
  values: {name: [a, b, "", a×256], payload: []}
certificate-container:
  share: 5
  subjects: [container]
  resources:
    secret: *secret
    container: {type: OS::Barbican::CertificateContainer, properties: {certificate_ref: {get_resource: secret}, private_key_ref: {get_param: shared_secret}}}
  values: {payload: []}
rsa-container:
  share: 5
  subjects: [container]
  resources:
    secret: *secret
    container: {type: OS::Barbican::RSAContainer, properties: {public_key_ref: {get_resource: secret}, private_key_ref: {get_param: shared_secret}}}
  values: {payload: []}
