package heat

import (
	"slices"

	"github.com/hotc-project/hotc/internal/types/trait"
	"github.com/hotc-project/hotc/ir"
)

var None = trait.Define(&trait.Type{Name: "OS::Heat::None", Part: trait.Idle, Update: func(trait.Change) trait.Effect { return trait.Effect{Ignored: true} }})

var RandomString = trait.Define(&trait.Type{
	Name:        "OS::Heat::RandomString",
	AnyID:       true,
	Evaluation:  trait.Evaluation{SecretAttribute: "value", Shape: randomText},
	Heat:        trait.Heat{Reference: "value"},
	KeepsSecret: func(ir.Value) bool { return true },
})

func randomText(attribute string, properties ir.Value) *ir.Type {
	switch length := properties.Get("length"); {
	case attribute != "value":
		return nil
	case length.Kind() == ir.IntKind:
		return &ir.Type{Kind: ir.StringType, Constraints: []ir.Constraint{{Kind: ir.Length, Min: length, Max: length, Span: length.Origin()}}}
	}
	return trait.Text
}

var Value = trait.Define(&trait.Type{Name: "OS::Heat::Value", Part: trait.Idle, Evaluation: trait.Evaluation{Returns: "value", Schema: valueSchema}})

var valueKinds = map[string]ir.TypeKind{
	"string": ir.StringType, "number": ir.NumberType, "boolean": ir.BooleanType,
	"comma_delimited_list": ir.ListType, "json": ir.MapType,
}

// valueSchema gives the value the type that the resource names.
func valueSchema(schema *ir.Type, given ir.Value) *ir.Type {
	kind, named := valueKinds[given.Get("type").Text()]
	if !named {
		return schema
	}
	typed := *schema
	typed.Fields = slices.Clone(schema.Fields)
	for i, field := range typed.Fields {
		if field.Name == "value" {
			narrowed := *field
			narrowed.Type = kind.Plain()
			typed.Fields[i] = &narrowed
		}
	}
	return &typed
}

var TestResource = trait.Define(&trait.Type{Name: "OS::Heat::TestResource", Update: func(c trait.Change) (e trait.Effect) {
	if replace := c.After.Get("update_replace"); c.Has("value") && (replace.Bool() || replace.IsHole()) {
		e.Replaces = []string{"value"}
	}
	return e
}})

const lower, upper, digits = "abcdefghijklmnopqrstuvwxyz", "ABCDEFGHIJKLMNOPQRSTUVWXYZ", "0123456789"

// CharacterClasses are those that a random string can draw from.
var CharacterClasses = map[string]string{
	"lettersdigits": lower + upper + digits, "letters": lower + upper, "lowercase": lower, "uppercase": upper,
	"digits": digits, "hexdigits": digits + "ABCDEF", "octdigits": digits[:8],
}
