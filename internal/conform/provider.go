package conform

import (
	"fmt"
	"slices"

	"github.com/hotc-project/hotc/internal/python"
	"github.com/hotc-project/hotc/ir"
)

// ProviderSchema returns a provider template's parameters as properties. Each
// has its parameter's type, so json stays JSONType, which Heat calls a map. As
// in Heat they have no defaults. Required does not know of parameter_defaults.
// The keys of a broken module are free.
func ProviderSchema(m *ir.Module) *ir.Type {
	if m.Broken {
		return ir.MapType.Plain()
	}
	fields := make([]ir.Field, len(m.Parameters))
	t := &ir.Type{Kind: ir.MapType, Fields: make([]*ir.Field, len(fields))}
	for i, p := range m.Parameters {
		fields[i] = ir.Field{
			Name: p.Name, Type: p.Type, Required: p.Default == nil && p.Type.Kind != ir.AnyType,
			UpdateAllowed: true, Description: p.Description, Span: p.NameSpan,
		}
		t.Fields[i] = &fields[i]
	}
	return t
}

// ProviderArguments checks the properties of a provider template, and returns
// the values that Heat passes down, ready for Parameter. It takes them as written, or as
// Properties returned them, and the template's ProviderSchema. A null becomes "", 0,
// false or empty, and not the default. A list comes out as it is after Heat joined
// it with commas and split it again.
//
// A parameter that is not given is left out and is no fault here, because
// parameter_defaults may have it. One that a misspelt key was meant to be is poison.
func ProviderArguments(m *ir.Module, schema *ir.Type, given ir.Value) (ir.Value, []Fault) {
	c := checker{mode: providerMode, path: make([]step, 0, 2)}
	switch {
	case given.IsHole():
		return c.hole(ir.MapType, given), c.faults
	case given.IsNull():
		return ir.Map(), nil
	case given.Kind() != ir.MapKind:
		return c.mismatch(given, "a map", ""), c.faults
	case m.Broken:
		return given, nil
	}
	if !m.Partial {
		given = c.respell(schema, given)
	}
	entries := make([]ir.Entry, 0, given.Len())
	for i, field := range schema.Fields {
		if v, ok := given.Lookup(field.Name); ok {
			c.field = field
			c.enterKeys(field.Name)
			entries = append(entries, ir.Entry{Key: field.Name, Value: c.argument(m.Parameters[i], v)})
			c.leave(1)
		}
	}
	return ir.Map(entries...).Like(given), c.faults
}

func (c *checker) argument(p *ir.Parameter, v ir.Value) ir.Value {
	v = c.property(p.Type, ir.Null(), v.SecretIf(p.Hidden))
	if p.Type.Kind != ir.ListType || v.Len() == 0 {
		return v
	}
	return c.flatten(v)
}

// flatten is TemplateResource.child_params on a list that is not empty. It takes
// an unknown string for one item, though it might turn out to have commas.
func (c *checker) flatten(list ir.Value) ir.Value {
	first := list.Items()[0]
	ofMaps := first.Kind() == ir.MapKind || first.IsHole() && slices.ContainsFunc(list.Items(), mayBeMap)
	pieces, countable := c.stringPieces, true
	if ofMaps {
		pieces, countable = c.memberPieces, !slices.ContainsFunc(list.Items(), ir.Value.IsHole)
	}
	items := make([]ir.Value, 0, list.Len())
	for i, item := range list.Items() {
		c.enterItem(i)
		items = pieces(items, i, item)
		c.leave(1)
	}
	switch {
	case !countable:
		return ir.Derived(ir.ListType.Plain(), append(items, list)...).Like(list)
	case len(items) == 1 && python.Truth(items[0]) == ir.No:
		items = nil
	}
	return ir.List(items...).Like(list)
}

func mayBeMap(v ir.Value) bool { return v.Type().Kind == ir.MapType || v.Type().Kind == ir.JSONType }

// stringPieces appends what an item of a list of strings becomes.
func (c *checker) stringPieces(items []ir.Value, _ int, item ir.Value) []ir.Value {
	const wanted = "a string, as Heat joins this list with commas"
	switch kind := item.Type().Kind; {
	case item.IsNull() || item.Kind() == ir.StringKind:
		return append(items, split(item)...)
	case !item.IsHole():
		item = c.mismatch(item, wanted, "put it in quotes, or make the parameter's type json")
	case kind != ir.StringType && kind != ir.AnyType:
		item = c.holeMismatch(item, wanted)
	}
	return append(items, item)
}

// memberPieces appends what an item of a list of maps becomes: CloudFormation's
// .member.N.key=value for each entry.
func (c *checker) memberPieces(items []ir.Value, index int, item ir.Value) []ir.Value {
	if item.Kind() != ir.MapKind && !item.IsHole() {
		return append(items, c.mismatch(item, "a map, like the other items", "make the parameter's type json"))
	}
	for _, e := range item.Entries() {
		prefix := ir.String(fmt.Sprintf(".member.%d.%s=", index, e.Key))
		if text := ir.Concat(prefix, toString(e.Value)).Like(e.Value); text.IsHole() {
			items = append(items, text)
		} else {
			items = append(items, split(text)...)
		}
	}
	return items
}
