package neutron

import (
	"slices"

	"github.com/hotc-project/hotc/internal/types/trait"
	"github.com/hotc-project/hotc/ir"
)

// ruleProperties are those in which two rules of a group must differ.
var ruleProperties = []string{
	"security_group", "direction", "ethertype", "protocol", "port_range_min", "port_range_max", "remote_ip_prefix", "remote_group",
}

var SecurityGroupRule = trait.Define(trait.Type{
	Name:     "OS::Neutron::SecurityGroupRule",
	Heat:     trait.Heat{WipedBy: &trait.Wipe{Owner: "security_group", Property: "rules"}},
	Identity: &trait.Identity{Kind: "security group rule", Properties: ruleProperties},
	// A rule cannot be edited, and Neutron refuses a second one that differs only in its description.
	Handover: &trait.Handover{Property: "security_group", Needed: func(before, after ir.Value) bool {
		return !slices.ContainsFunc(ruleProperties, func(name string) bool { return ir.Compare(before.Get(name), after.Get(name)) == ir.No })
	}},
})
