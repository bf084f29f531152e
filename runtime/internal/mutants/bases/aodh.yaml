event-alarm:
  share: 26
  resources:
    alarm:
      type: OS::Aodh::EventAlarm
      properties:
        event_type: compute.instance.update
        query: [{field: traits.size, op: eq, type: integer, value: "1"}]
        time_constraints: [{name: night, start: 0 23 * * *, duration: 3600}]
resource-alarm:
  share: 16
  resources:
    alarm:
      type: OS::Aodh::GnocchiResourcesAlarm
      properties:
        {metric: cpu, resource_type: instance, resource_id: a×32, aggregation_method: mean, comparison_operator: gt, threshold: 1, granularity: 60, evaluation_periods: 1}
aggregation-alarm:
  share: 14
  resources:
    alarm:
      type: OS::Aodh::GnocchiAggregationByResourcesAlarm
      properties:
        metric: cpu
        resource_type: instance
        query: '{"=": {"server_group": "a"}}'
        aggregation_method: "rate:mean"
        comparison_operator: gt
        threshold: 1
        granularity: 300
        evaluation_periods: 1
  values:
    # The lab has no Gnocchi to judge a query, so those that are JSON are also right.
    query: ["", "server_group=a", "{'=': {'id': 'a'}}", '{"=": {"id": "a"}', '{"and": [{"=": {"id": "a"}}, {"=": {"ended_at": null}}]}']
metrics-alarm:
  share: 8
  resources:
    alarm:
      type: OS::Aodh::GnocchiAggregationByMetricsAlarm
      properties: {metrics: [a×32], aggregation_method: max, comparison_operator: lt, threshold: 1, granularity: 60, evaluation_periods: 1}
composite-alarm:
  share: 10
  resources:
    alarm:
      type: OS::Aodh::CompositeAlarm
      properties:
        composite_rule:
          operator: or
          rules:
            - &rule {type: gnocchi_aggregation_by_metrics_threshold, metrics: [a×32], aggregation_method: max, threshold: 1}
            - {type: gnocchi_resources_threshold, metric: cpu, resource_type: instance, resource_id: a×32, aggregation_method: mean, threshold: 1}
  values:
    rules[]:
      - {type: event, event_type: "*"}
      - {type: threshold, meter_name: cpu, threshold: 1}
      - {metrics: [a×32], aggregation_method: max, threshold: 1}
      - {type: gnocchi_aggregation_by_metrics_threshold, metrics: [a×32], aggregation_method: max}
      - {type: gnocchi_aggregation_by_metrics_threshold, metrics: [a×32], aggregation_method: max, threshold: 1, period: 60}
      - {type: gnocchi_aggregation_by_metrics_threshold, metrics: [a×32], aggregation_method: max, threshold: 1, granularity: 0}
      - {type: gnocchi_aggregation_by_metrics_threshold, metrics: [a×32], aggregation_method: max, threshold: 1, comparison_operator: ">"}
      - {type: gnocchi_resources_threshold, metric: cpu, aggregation_method: mean, threshold: 1}
      - {and: [*rule, *rule]}
      - {and: *rule}
      - {operator: and, rules: [*rule, *rule]}
      - cpu > 1
