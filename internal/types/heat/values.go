package heat

import (
	"github.com/hotc-project/hotc/internal/types/trait"
	"github.com/hotc-project/hotc/ir"
)

var none = trait.Type{Name: "OS::Heat::None", Update: func(trait.Change) trait.Effect { return trait.Effect{Ignored: true} }}

var randomString = trait.Type{Name: "OS::Heat::RandomString", Heat: trait.Heat{Reference: "value"}, KeepsSecret: func(ir.Value) bool { return true }}

var testResource = trait.Type{Name: "OS::Heat::TestResource", Update: func(c trait.Change) (e trait.Effect) {
	if replace := c.After.Get("update_replace"); c.Has("value") && (replace.Bool() || replace.IsHole()) {
		e.Replaces = []string{"value"}
	}
	return e
}}
