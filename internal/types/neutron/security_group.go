package neutron

import (
	"slices"
	"strconv"

	"github.com/hotc-project/hotc/internal/fields"
	"github.com/hotc-project/hotc/internal/types/trait"
	"github.com/hotc-project/hotc/ir"
)

const securityGroup = "neutron.security_group"

var SecurityGroup = trait.Define(&trait.Type{
	Name: "OS::Neutron::SecurityGroup", Request: GroupRequest,
	Kind: securityGroup, Noun: "security group", Quota: "security_group",
	Extensions: func(p ir.Value) []string {
		if ir.Equal(p.Get("stateful"), ir.Bool(false)) {
			return []string{"stateful-security-group"}
		}
		return nil
	},
})

var GroupRequest = request("security_group", trait.Mappings{"name": {Named: true}, "rules": {Apart: true}}, nil)

// Rules returns the requests for the rules of the group with an id, in the template's order.
func Rules(in trait.Input, group ir.Value) (rules []ir.Value) {
	for i, rule := range in.Properties.Get("rules").Items() {
		m := fields.Of(rule)
		m["security_group_id"] = group
		if remote := m.Take("remote_group_id"); m.Take("remote_mode").Text() == "remote_group_id" {
			m.Drop("remote_ip_prefix")
			if m["remote_group_id"] = group; trait.IsSet(remote) {
				m["remote_group_id"] = in.ID(securityGroup, remote, "rules", strconv.Itoa(i), "remote_group_id")
			}
		}
		rules = append(rules, m.Value())
	}
	return rules
}

// RuleAsWritten is the way back, for one rule.
func RuleAsWritten(rule ir.Value) ir.Value {
	m := fields.Of(fields.Pick(rule, "direction", "ethertype", "protocol", "port_range_min", "port_range_max", "remote_ip_prefix", "remote_group_id").Value())
	if m["remote_group_id"].Truthy() {
		m["remote_mode"] = ir.String("remote_group_id")
	}
	return m.Value()
}

var RuleRequest = request("security_group_rule", trait.Mappings{
	"security_group": {As: "security_group_id", Names: securityGroup}, "remote_group": {As: "remote_group_id", Names: securityGroup},
}, nil)

// ruleProperties are those in which two rules of a group must differ.
var ruleProperties = []string{
	"security_group", "direction", "ethertype", "protocol", "port_range_min", "port_range_max", "remote_ip_prefix", "remote_group",
}

var SecurityGroupRule = trait.Define(&trait.Type{
	Name:     "OS::Neutron::SecurityGroupRule",
	Request:  RuleRequest,
	Quota:    "security_group_rule",
	Heat:     trait.Heat{WipedBy: &trait.Wipe{Owner: "security_group", Property: "rules"}},
	Identity: &trait.Identity{Kind: "security group rule", Properties: ruleProperties},
	// A rule cannot be edited, and Neutron refuses a second one that differs only in its description.
	Handover: &trait.Handover{Property: "security_group", Needed: func(before, after ir.Value) bool {
		return !slices.ContainsFunc(ruleProperties, func(name string) bool { return ir.Compare(before.Get(name), after.Get(name)) == ir.No })
	}},
})
