package nova

import (
	"github.com/hotc-project/hotc/internal/fields"
	"github.com/hotc-project/hotc/internal/types/trait"
	"github.com/hotc-project/hotc/ir"
)

var ServerGroup = trait.Define(trait.Type{Name: "OS::Nova::ServerGroup", Request: GroupRequest, Quota: "server_groups", Heat: trait.Heat{Spares: true}})

var GroupRequest = &trait.Request{Key: "server_group", Fields: trait.Mappings{
	"name": named, "policies": {As: "policy", Convert: func(v ir.Value) ir.Value { return fields.First(v.Items()) }},
	"rules": {Convert: fields.Compact, Omit: func(v ir.Value) bool { return !v.IsHole() && len(fields.Of(v)) == 0 }},
}}
