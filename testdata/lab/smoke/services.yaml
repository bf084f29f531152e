heat_template_version: 2018-08-31
description: Something of Designate, Manila and Aodh.

parameters:
  domain: {type: string}

resources:
  zone:
    type: OS::Designate::Zone
    properties: {name: {get_param: domain}, email: admin@lab.example}
  record:
    type: OS::Designate::RecordSet
    properties: {zone: {get_resource: zone}, name: {list_join: [., [www, {get_param: domain}]]}, type: A, records: [192.0.2.1]}
  share:
    type: OS::Manila::Share
    properties:
      share_protocol: NFS
      size: 1
      access_rules: [{access_type: ip, access_to: 10.0.0.0/24, access_level: rw}]
  event:
    type: OS::Aodh::EventAlarm
    properties: {event_type: compute.instance.update}
  alarm:
    type: OS::Aodh::GnocchiAggregationByResourcesAlarm
    properties:
      metric: cpu
      aggregation_method: "rate:mean"
      comparison_operator: gt
      threshold: 1
      granularity: 60
      evaluation_periods: 1
      resource_type: instance
      query: '{"=": {"id": "x"}}'

outputs:
  record:
    value: {get_attr: [record, show, status]}
  share:
    value: {get_attr: [share, status]}
  alarm:
    value: {get_attr: [alarm, show, state]}
