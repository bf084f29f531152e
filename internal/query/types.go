package query

import (
	"strings"

	"cel.dev/cel-go/common/types"

	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/ir"
)

// typePrefix keeps the names of object types apart from the paths in an
// expression, which CEL would otherwise take for them.
const typePrefix = "hotc·"

// plainNames takes the prefix out of a message of CEL's.
func plainNames(text string) string { return strings.ReplaceAll(text, typePrefix, "") }

// resourceType is the type of resource, and with free properties that of the
// items of resources.
func resourceType(properties *ir.Type) *ir.Type {
	text := ir.StringType.Plain()
	return &ir.Type{Kind: ir.MapType, Fields: []*ir.Field{
		{Name: "address", Type: text},
		{Name: "kind", Type: text},
		{Name: "metadata", Type: ir.MapType.Plain()},
		{Name: "name", Type: text},
		{Name: "properties", Type: properties},
	}}
}

// union returns a type that has the fields of all the types, or nil if nothing
// can be said of them all.
func union(all []*ir.Type) *ir.Type {
	if len(all) == 0 {
		return nil
	}
	var elems []*ir.Type
	var names []string
	fields, isFree := map[string][]*ir.Type{}, false
	for _, t := range all {
		if t == nil || t.Kind != all[0].Kind {
			return nil
		}
		elems, isFree = append(elems, t.Elem), isFree || t.Fields == nil
		for _, f := range t.Fields {
			if fields[f.Name] == nil {
				names = append(names, f.Name)
			}
			fields[f.Name] = append(fields[f.Name], f.Type)
		}
	}
	joined := &ir.Type{Kind: all[0].Kind, Elem: union(elems)}
	if !isFree {
		joined.Fields = make([]*ir.Field, len(names))
		for i, name := range names {
			joined.Fields[i] = &ir.Field{Name: name, Type: union(fields[name])}
		}
	}
	return joined
}

// declarations tell CEL's checker of the maps that have known keys.
type declarations struct {
	types.Provider

	variables []string
	objects   map[string]*ir.Type // by the name that typeOf gave them
	// lacking has, for each field that was asked for in vain, the type that lacks it.
	lacking map[string]*ir.Type
}

// typeOf returns CEL's type for t, which may be nil. name is the path to it.
func (d *declarations) typeOf(name string, t *ir.Type) *types.Type {
	switch {
	case t == nil:
		return types.DynType
	case t.Kind == ir.StringType:
		return types.StringType
	case t.Kind == ir.IntegerType:
		return types.IntType
	case t.Kind == ir.BooleanType:
		return types.BoolType
	case t.Kind == ir.ListType:
		return types.NewListType(d.typeOf(name, t.Elem))
	case t.Kind == ir.MapType && t.Fields == nil:
		return types.NewMapType(types.StringType, types.DynType)
	case t.Kind == ir.MapType:
		d.objects[typePrefix+name] = t
		return types.NewObjectType(typePrefix + name)
	}
	return types.DynType // a number too, which may be an int or a double
}

// FindStructType implements types.Provider.
func (d *declarations) FindStructType(name string) (*types.Type, bool) {
	if d.objects[name] == nil {
		return d.Provider.FindStructType(name)
	}
	return types.NewTypeTypeWithParam(types.NewObjectType(name)), true
}

// FindStructFieldType implements types.Provider.
func (d *declarations) FindStructFieldType(name, field string) (*types.FieldType, bool) {
	t := d.objects[name]
	if t == nil {
		return d.Provider.FindStructFieldType(name, field)
	}
	if f := t.Field(field); f != nil {
		return &types.FieldType{Type: d.typeOf(plainNames(name)+"."+field, f.Type)}, true
	}
	collect.Put(&d.lacking, field, t)
	return nil, false
}
