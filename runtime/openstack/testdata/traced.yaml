heat_template_version: 2021-04-16
parameters:
  pw: {type: string, hidden: true}
  pin: {type: number, hidden: true}
  rc: {type: number, default: 1}
resources:
  net: {type: OS::Neutron::Net}
  sub: {type: OS::Neutron::Subnet, properties: {network: {get_resource: net}, cidr: 10.80.0.0/24}}
  gen: {type: OS::Heat::RandomString}
  s: {type: OS::Nova::Server, properties: {flavor: m1.tiny, image: lab-guest, networks: [{subnet: {get_resource: sub}}], user_data_format: SOFTWARE_CONFIG, software_config_transport: POLL_TEMP_URL, metadata: {pin: {get_param: pin}, nested: {pin: {get_param: pin}, pw: {get_param: pw}}}}}
  vol: {type: OS::Cinder::Volume, properties: {size: 1, metadata: {pin: {str_replace: {template: N, params: {N: {get_param: pin}}}}}}}
  c:
    type: OS::Heat::SoftwareConfig
    properties:
      group: script
      inputs: [{name: pw}, {name: pin}, {name: gen}, {name: rc}]
      config: |
        #!/bin/bash -x
        true --password "$pw" --pin "$pin" --gen "$gen"
        echo "pin=$pin pw=$pw"
        printf '%q\n' "$pw" >&2
        echo "user:$pw" | base64 >&2
        exit $rc
  d: {type: OS::Heat::SoftwareDeployment, properties: {signal_transport: TEMP_URL_SIGNAL, server: {get_resource: s}, config: {get_resource: c}, input_values: {pw: {get_param: pw}, pin: {get_param: pin}, gen: {get_attr: [gen, value]}, rc: {get_param: rc}}}}
outputs:
  out: {value: {get_attr: [d, deploy_stdout]}}
  err: {value: {get_attr: [d, deploy_stderr]}}
  show: {value: {get_attr: [s, show]}}
  volume: {value: [{get_attr: [vol, metadata]}, {get_attr: [vol, metadata_values]}, {get_attr: [vol, show]}]}
  gen: {value: {get_attr: [gen, value]}}
  code: {value: {get_attr: [d, deploy_status_code]}}
