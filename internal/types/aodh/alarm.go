// Package aodh has the traits of alarms.
package aodh

import (
	"net/url"
	"slices"

	"github.com/hotc-project/hotc/internal/fields"
	"github.com/hotc-project/hotc/internal/types/trait"
	"github.com/hotc-project/hotc/ir"
)

// Aodh's words for the types of rule that Gnocchi answers.
const (
	OfResource  = "gnocchi_resources_threshold"
	ByResources = "gnocchi_aggregation_by_resources_threshold"
	ByMetrics   = "gnocchi_aggregation_by_metrics_threshold"
)

var (
	ResourceAlarm  = alarm("GnocchiResourcesAlarm", gnocchi(OfResource, "metric", "resource_id", "resource_type"))
	ResourcesAlarm = alarm("GnocchiAggregationByResourcesAlarm", gnocchi(ByResources, "metric", "query", "resource_type"))
	MetricsAlarm   = alarm("GnocchiAggregationByMetricsAlarm", gnocchi(ByMetrics, "metrics"))

	PrometheusAlarm = alarm("PrometheusAlarm", request("prometheus", func(in trait.Input) ir.Value {
		return fields.Pick(in.Properties, "comparison_operator", "query", "threshold").Value()
	}))
	CompositeAlarm = alarm("CompositeAlarm", request("composite", func(in trait.Input) ir.Value {
		rule := in.Properties.Get("composite_rule")
		return fields.Wrap(rule.Get("operator").Text(), rule.Get("rules"))
	}))
	EventAlarm = alarm("EventAlarm", request("event", func(in trait.Input) ir.Value {
		rule := fields.Map{}
		for _, name := range []string{"event_type", "query"} {
			if v := in.Properties.Get(name); trait.IsSet(v) {
				rule[name] = v
			}
		}
		return rule.Value()
	}))
	MemberHealthAlarm = alarm("LBMemberHealthAlarm", request("loadbalancer_member_health", func(in trait.Input) ir.Value {
		p := in.Properties
		return fields.Map{"pool_id": in.ID("octavia.pool", p.Get("pool"), "pool"), "stack_id": p.Get("stack"), "autoscaling_group_id": p.Get("autoscaling_group_id")}.Value()
	}))

	// ThresholdAlarm is of a type that Aodh no longer has.
	ThresholdAlarm = trait.Define(&trait.Type{Name: "OS::Aodh::Alarm", Successor: ResourcesAlarm})
	_              = trait.Define(&trait.Type{Name: "OS::Aodh::CombinationAlarm", Successor: CompositeAlarm})
)

// Alarms lists the types that Aodh has.
var Alarms = []string{ResourceAlarm, ResourcesAlarm, MetricsAlarm, PrometheusAlarm, CompositeAlarm, EventAlarm, MemberHealthAlarm}

// RuleTypes gives the type of rule for each alarm that has one of Gnocchi's.
var RuleTypes = map[string]string{ResourceAlarm: OfResource, ResourcesAlarm: ByResources, MetricsAlarm: ByMetrics}

// States are those that an alarm acts on. Each has the properties STATE_actions and STATE_queues.
var States = []string{"alarm", "ok", "insufficient_data"}

func alarm(name string, request *trait.Request) string {
	return trait.Define(&trait.Type{Name: "OS::Aodh::" + name, Request: request, OwnID: true, Evaluation: trait.Evaluation{Wants: wants}})
}

var wants = trait.Shapes(map[string]*ir.Type{"alarm_actions": trait.URL, "ok_actions": trait.URL, "insufficient_data_actions": trait.URL})

// gnocchi gives a rule all its fields, as Heat does. A null there does not get Aodh's default.
func gnocchi(kind string, own ...string) *trait.Request {
	names := slices.Concat(own, []string{"aggregation_method", "comparison_operator", "evaluation_periods", "granularity", "threshold"})
	return request(kind, func(in trait.Input) ir.Value { return fields.Pick(in.Properties, names...).Value() })
}

// request gives the whole alarm, also for an update. An action that names a resource is left as it is.
func request(kind string, rule func(trait.Input) ir.Value) *trait.Request {
	return &trait.Request{Listed: true, Amend: func(in trait.Input, m fields.Map) {
		for _, name := range []string{"description", "enabled", "repeat_actions", "severity", "time_constraints"} {
			m.Set(name, in.Properties.Get(name))
		}
		for _, state := range States {
			actions := fields.Where(in.Properties.Get(state+"_actions").Items(), trait.IsSet)
			for _, queue := range in.Properties.Get(state + "_queues").Items() {
				if queue.IsKnown() {
					queue = ir.String(url.QueryEscape(queue.Text())).SecretIf(queue.IsSecret())
				}
				actions = append(actions, ir.Concat(ir.String("trust+zaqar://?queue_name="), queue))
			}
			m[state+"_actions"] = ir.List(actions...)
		}
		m["name"], m["type"], m[kind+"_rule"] = ir.String(in.Name), ir.String(kind), rule(in)
	}}
}
