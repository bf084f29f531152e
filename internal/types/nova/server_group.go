package nova

import (
	"github.com/hotc-project/hotc/internal/fields"
	"github.com/hotc-project/hotc/internal/python"
	"github.com/hotc-project/hotc/internal/types/trait"
	"github.com/hotc-project/hotc/ir"
)

var ServerGroup = trait.Define(&trait.Type{
	Name: "OS::Nova::ServerGroup", Request: GroupRequest,
	Kind: groupKind, Noun: "server group", Quota: "server_groups", Heat: trait.Heat{Spares: true},
})

const groupKind = "nova.server_group"

var GroupRequest = &trait.Request{Key: "server_group", Shown: shownGroup, Fields: trait.Mappings{
	"name": named, "policies": {As: "policy", Convert: firstPolicy},
	"rules": {Convert: wholeNumbers, Omit: func(v ir.Value) bool { return !v.IsHole() && len(fields.Of(v)) == 0 }},
}}

func shownGroup(_, group ir.Value) ir.Value {
	if policy := group.Get("policy"); !policy.IsNull() {
		return group.With("policy", ir.List(policy))
	}
	return group.With("policy", group.Get("policies"))
}

// wholeNumbers cuts off a rule's fraction, as Nova's client does.
func wholeNumbers(rules ir.Value) ir.Value {
	if rules.IsHole() {
		return rules
	}
	return fields.Compact(rules).MapChildren(func(v ir.Value) ir.Value {
		if whole, ok := python.Int(v); ok {
			return whole
		}
		return v
	})
}

func firstPolicy(policies ir.Value) ir.Value {
	if policies.IsHole() {
		return ir.Derived(trait.Text, policies)
	}
	return fields.First(policies.Items())
}
