package neutron

import (
	"github.com/hotc-project/hotc/internal/types/accept"
	"github.com/hotc-project/hotc/internal/types/trait"
	"github.com/hotc-project/hotc/ir"
)

var (
	QoSPolicy     = trait.Define(&trait.Type{Name: "OS::Neutron::QoSPolicy", Request: PolicyRequest, Kind: "neutron.qos_policy", Noun: "QoS policy"})
	PolicyRequest = request("policy", trait.Mappings{"name": {Named: true}}, nil)
	_             = defineChecks(QoSPolicy, PolicyRequest)

	bandwidthLimit    = qosRule("OS::Neutron::QoSBandwidthLimitRule", "bandwidth_limit_rule")
	dscpMarking       = qosRule("OS::Neutron::QoSDscpMarkingRule", "dscp_marking_rule")
	minimumBandwidth  = qosRule("OS::Neutron::QoSMinimumBandwidthRule", "minimum_bandwidth_rule")
	minimumPacketRate = qosRule("OS::Neutron::QoSMinimumPacketRateRule", "minimum_packet_rate_rule")

	_ = accept.Define("Neutron", bandwidthLimit, checkRuleIsNew, checkBandwidths)
	_ = accept.Define("Neutron", dscpMarking, checkRuleIsNew)
	_ = accept.Define("Neutron", minimumBandwidth, checkRuleIsNew, checkBandwidths)
	_ = accept.Define("Neutron", minimumPacketRate, checkRuleIsNew, checkPacketRates)
)

// QoSRules returns the types of a policy's rules.
func QoSRules() []string {
	return []string{bandwidthLimit, dscpMarking, minimumBandwidth, minimumPacketRate}
}

// qosRule defines a type of rule. Its request is sent to a path below the policy.
func qosRule(typeName, key string) string {
	r := request(key, trait.Mappings{"policy": {Apart: true}}, nil)
	defineChecks(typeName, r, accept.LookedUp("policy"))
	return trait.Define(&trait.Type{Name: typeName, Request: r, Occupies: func(p ir.Value) []trait.Seat {
		values := []ir.Value{ir.String(key), p.Get("policy"), p.Get("direction")}
		return []trait.Seat{{Kind: "policy's place for such a rule", Property: "direction", Values: values}}
	}})
}

var qosRules = &accept.Index{
	Types: QoSRules(),
	Enter: func(_ *accept.Stack, p field, file func(accept.Key, field)) {
		file(slotOf(p, p.Resource.Type, p.Get("direction")), p)
	},
}

// slotOf is the key of a type of rule in the policy of this one.
func slotOf(rule field, typeName string, direction ir.Value) accept.Key {
	return keyOf(rule.Key("policy"), ir.String(typeName), direction)
}

func checkRuleIsNew(c *accept.Check) {
	if other, taken := c.Taken(qosRules, slotOf(c.Field, c.Resource.Type, c.Get("direction"))); taken {
		o := c.Refuse(c.Key("policy"), "QoS policy %s has a rule of this type already", describe(c.Stack, c.Key("policy"), QoSPolicy)).
			Also(other.Key("policy"), "%s is the other", c.Name(other.Resource)).Helpf("keep one of them")
		if !c.Get("direction").IsNull() {
			o.Helpf("keep one of them, or give each its own direction, which is egress by default")
		}
	}
}

// checkBandwidths gives the same objection for either rule of the pair.
func checkBandwidths(c *accept.Check) {
	for _, direction := range []string{"egress", "ingress"} {
		var found bool
		limit, least := c.Field, c.Field
		if c.Resource.Type == bandwidthLimit {
			least, found = c.Taken(qosRules, slotOf(c.Field, minimumBandwidth, ir.String(direction)))
		} else {
			limit, found = c.Taken(qosRules, slotOf(c.Field, bandwidthLimit, ir.String(direction)))
		}
		high, low := limit.Key("max_kbps"), least.Key("min_kbps")
		if !found || !high.IsNumber() || !low.IsNumber() || low.Int() <= high.Int() {
			continue
		}
		refused := ir.Yes
		if c.Get("direction").Text() != direction { // Zed paid no heed to directions, until an update of it
			if refused = ir.Maybe; c.Since("2023.1") != ir.No {
				continue
			}
		}
		c.Object(refused, low, "min_kbps is %s, above the policy's limit of %s", low, high).
			Also(high, "the limit").Also(least.Key("policy"), "the policy").Helpf("lower the minimum, or raise the limit")
	}
}

func checkPacketRates(c *accept.Check) {
	rivals := map[string][]string{"any": {"egress", "ingress"}, "egress": {"any"}, "ingress": {"any"}}
	for _, direction := range rivals[c.Get("direction").Text()] {
		if other, taken := c.Taken(qosRules, slotOf(c.Field, minimumPacketRate, ir.String(direction))); taken {
			both, one := c.Field, other
			if direction == "any" {
				both, one = one, both
			}
			c.Refuse(both.Key("direction"), "a policy cannot have a packet rate for any direction beside one for a single direction").
				Also(one.Key("policy"), "%s is for one direction", c.Name(one.Resource)).Also(both.Key("policy"), "the policy").Helpf("use ingress and egress, or any alone")
			return
		}
	}
}
