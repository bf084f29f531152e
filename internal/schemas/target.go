package schemas

import (
	"cmp"
	"maps"
	"slices"

	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/fields"
	"github.com/hotc-project/hotc/internal/types"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/ir/catalog"
)

// extend lays a cloud's own account of a type over a schema, which may be null. Heat's
// API leaves out hidden properties and translation rules, so the schema keeps those.
func extend(s ir.Value, own *catalog.TypeSchema) ir.Value {
	if s.IsNull() {
		// The API does not tell whether a plug-in answers for further attributes.
		s = fields.Wrap("open_attributes", ir.Bool(true))
	}
	return fields.Map{
		"description": ir.String(own.Description),
		"properties":  extendFields(s.Get("properties"), own.Properties),
		"attributes":  extendFields(s.Get("attributes"), own.Attributes),
	}.Onto(s)
}

func extendFields(known ir.Value, own map[string]*catalog.FieldSchema) ir.Value {
	if own == nil {
		return known
	}
	entries := make([]ir.Entry, 0, len(own))
	for name, field := range own {
		entries = append(entries, ir.Entry{Key: name, Value: extendField(known.Get(name), field)})
	}
	return ir.Map(slices.Concat(known.Entries(), entries)...)
}

func extendField(known ir.Value, own *catalog.FieldSchema) ir.Value {
	if own == nil {
		return known
	}
	support := known.Get("support")
	if s := own.Support; s != (catalog.SupportSchema{}) {
		support = fields.Map{"status": ir.String(s.Status), "version": ir.String(s.Version), "substitute": ir.String(s.Substitute)}.Value()
	}
	return ir.Map([]ir.Entry{
		{Key: "type", Value: ir.String(own.Type)},
		{Key: "description", Value: ir.String(own.Description)},
		{Key: "default", Value: own.Default},
		{Key: "support", Value: support},
		{Key: "required", Value: ir.Bool(own.Required)},
		{Key: "update_allowed", Value: ir.Bool(own.UpdateAllowed)},
		{Key: "immutable", Value: ir.Bool(own.Immutable)},
		{Key: "not_implemented", Value: ir.Bool(own.NotImplemented)},
		{Key: "constraints", Value: ir.List(collect.Map(own.Constraints, ownConstraint)...)},
		{Key: "items", Value: extendField(known.Get("items"), own.Items)},
		{Key: "properties", Value: extendFields(known.Get("properties"), own.Properties)},
	}...)
}

func ownConstraint(c catalog.ConstraintSchema) ir.Value {
	m := fields.Map{
		"range": c.Range, "length": c.Length, "modulo": c.Modulo,
		"allowed_pattern": ir.String(c.AllowedPattern), "custom_constraint": ir.String(c.Custom),
	}
	if c.AllowedValues != nil {
		m["allowed_values"] = ir.List(c.AllowedValues...)
	}
	return m.Value()
}

// withDefaults gives a schema the defaults that a cloud's operator has chosen.
func withDefaults(s ir.Value, typeName string, d catalog.Defaults) ir.Value {
	for _, property := range types.Of(typeName).CloudDefaults {
		if chosen := d.Of(property); chosen != "" && !s.Get("properties", property).IsNull() {
			s = changed(s, []string{property}, fields.Wrap("default", ir.String(chosen)))
		}
	}
	return s
}

// WithTypes returns a target that has these types too. t may be nil, and is not changed.
func WithTypes(t *catalog.Target, own map[string]*catalog.TypeSchema) *catalog.Target {
	if len(own) == 0 {
		return t
	}
	more := *cmp.Or(t, &catalog.Target{Version: 1})
	all := map[string]*catalog.TypeSchema{}
	maps.Copy(all, more.Types)
	maps.Copy(all, own)
	more.Types = all
	return &more
}
