package nova

import (
	"github.com/hotc-project/hotc/internal/fields"
	"github.com/hotc-project/hotc/internal/types/trait"
	"github.com/hotc-project/hotc/ir"
)

var ServerGroup = trait.Define(trait.Type{Name: "OS::Nova::ServerGroup", Request: GroupRequest, Quota: "server_groups", Heat: trait.Heat{Spares: true}})

var GroupRequest = &trait.Request{Key: "server_group", Shown: shownGroup, Fields: trait.Mappings{
	"name": named, "policies": {As: "policy", Convert: func(v ir.Value) ir.Value { return fields.First(v.Items()) }},
	"rules": {Convert: fields.Compact, Omit: func(v ir.Value) bool { return !v.IsHole() && len(fields.Of(v)) == 0 }},
}}

func shownGroup(_, group ir.Value) ir.Value {
	if policy := group.Get("policy"); !policy.IsNull() {
		return group.With("policy", ir.List(policy))
	}
	return group.With("policy", group.Get("policies"))
}
