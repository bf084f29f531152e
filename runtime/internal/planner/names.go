package planner

import (
	"cmp"

	"github.com/hotc-project/hotc/internal/types"
	"github.com/hotc-project/hotc/ir"
)

// A name and the id of the same object are the same value. Names are looked up
// only where two values differ, so a run with nothing to change asks for none.

// namesTheSame reports whether two values of a property differ only in how they name objects.
func (p *Planner) namesTheSame(n *ir.Node, property string, before, after ir.Value) bool {
	return after.IsKnown() && !before.IsNull() && !after.IsNull() &&
		ir.Equal(p.withIDs(n.Type, n.Schema, property, before), p.withIDs(n.Type, n.Schema, property, after))
}

// withIDs returns a property's value with ids in the place of names.
func (p *Planner) withIDs(typeName string, schema *ir.Type, property string, v ir.Value) ir.Value {
	field, kind := schema.Field(property), ""
	if field == nil {
		return v
	}
	for _, name := range types.Of(typeName).Names {
		if name.Property == property {
			kind = name.Kind
		}
	}
	return p.resolve(field.Type, kind, v)
}

// resolve looks up the strings in v that name objects. kind is that of the list around it, or "".
func (p *Planner) resolve(t *ir.Type, kind string, v ir.Value) ir.Value {
	if t == nil {
		t = ir.AnyType.Plain()
	}
	kind = cmp.Or(t.Identifies, kind)
	switch {
	case v.Kind() == ir.ListKind:
		return v.MapChildren(func(item ir.Value) ir.Value { return p.resolve(t.Elem, kind, item) })
	case v.Kind() == ir.MapKind:
		for _, e := range v.Entries() {
			if field := t.Field(e.Key); field != nil {
				v = v.With(e.Key, p.resolve(field.Type, "", e.Value))
			}
		}
	case kind != "" && v.Text() != "" && v.IsKnown() && p.Have.Find(v.Text()) == nil:
		id, err := p.World.ID(kind, v.Text())
		if err != nil {
			p.fail(err)
		}
		return ir.String(cmp.Or(id, v.Text()))
	}
	return v
}
