package eval

import (
	"slices"
	"strings"

	"github.com/hotc-project/hotc/internal/bind"
	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/function"
	"github.com/hotc-project/hotc/internal/rulename"
	"github.com/hotc-project/hotc/internal/versions"
	"github.com/hotc-project/hotc/ir"
)

// A definition is what a group makes a member from.
type definition struct {
	typeName, properties, metadata ir.Value

	written    *ir.Expr // the properties in the group's template, as far as they are written out
	at, typeAt ir.Span
}

// definition reads the member's definition from one of the group's properties.
func (n *node) definition() definition {
	property := n.traits().Group.Definition
	body := n.Properties.Get(property)
	if body.IsNull() {
		body = ir.Poison() // reported as a missing property
	}
	return definition{
		typeName: body.Get("type"), properties: body.Get("properties"), metadata: body.Get("metadata"),
		written: n.Resource.Properties.Get(property, "properties"),
		at:      n.keyPlace(property), typeAt: n.Place(property, "type"),
	}
}

func (n *node) keyPlace(property string) ir.Span {
	if pair := n.Resource.Properties.Pair(property); pair != nil {
		return pair.KeySpan
	}
	return n.Resource.NameSpan
}

func (s *Stack) addSymbolic(def definition, exists ir.Truth) {
	s.record.Symbolic = true
	s.addMember("0", def, exists)
}

func (s *Stack) addMember(name string, def definition, exists ir.Truth) *node {
	resource := &ir.Resource{
		Declaration: ir.Declaration{Name: name, NameSpan: def.at}, Position: len(s.order),
		Type: def.typeName.Text(), TypeSpan: def.typeAt.Or(def.at), Properties: def.written,
	}
	n := s.add(resource)
	collect.Put(&s.members, name, n)
	n.member, n.Exists = true, min(n.Exists, exists)
	if def.typeName.IsKnown() && !def.typeName.IsNull() && resource.Type == "" {
		n.frame(actual).fail(function.Evaluated, ir.Errorf(rulename.UnknownType, resource.TypeSpan, "a resource type is needed here, not %s", describe(def.typeName)))
	}
	n.resolveType(resource.Type, s.run.linksAt(def.typeName.Origin()))
	n.Given, n.Metadata = n.reparse(def.properties, def.at), n.reparse(def.metadata, def.at)
	if n.Given.IsNull() {
		n.Given = ir.Map()
	}
	return n
}

// linksAt returns the links of the template in which a value was written.
func (r *run) linksAt(origin ir.Span) map[string]string {
	if origin.IsValid() {
		if m := r.program.Modules[origin.File.Name()]; m != nil {
			return m.Links
		}
	}
	return nil
}

// reparse runs data that looks like a function call. Heat writes the members
// into a template of their own and parses that like any other.
func (n *node) reparse(v ir.Value, at ir.Span) ir.Value {
	if !n.stack.run.hasCall(v, n.stack.module.version) {
		return v
	}
	return n.frame(actual).value(bind.Expression(asExpr(v, at), n.stack.module.version))
}

// hasCall is [bind.HasCall] for the properties of members, which mostly have the same large values.
func (r *run) hasCall(v ir.Value, version *versions.Version) bool {
	if v.Kind() != ir.MapKind || v.Len() == 1 {
		return bind.HasCall(v, version)
	}
	return slices.ContainsFunc(v.Entries(), func(e ir.Entry) bool {
		const small = 256
		if e.Value.Size() < small || e.Value.Kind() != ir.MapKind {
			return bind.HasCall(e.Value, version)
		}
		return collect.Cached(&r.calling, &e.Value.Entries()[0], func() bool { return bind.HasCall(e.Value, version) })
	})
}

func asExpr(v ir.Value, at ir.Span) *ir.Expr {
	e := &ir.Expr{Span: v.Origin().Or(at)}
	switch v.Kind() {
	case ir.ListKind:
		e.Kind, e.Items = ir.ListExpr, collect.Map(v.Items(), func(item ir.Value) *ir.Expr { return asExpr(item, e.Span) })
	case ir.MapKind:
		e.Kind = ir.MapExpr
		for _, entry := range v.Entries() {
			e.Pairs = append(e.Pairs, ir.Pair{Key: entry.Key, KeySpan: e.Span, Value: asExpr(entry.Value, e.Span)})
		}
	default:
		e.Scalar = v
	}
	return e
}

// replaceIndex puts a member's index in every string, though not in keys.
func replaceIndex(v, variable, index ir.Value) ir.Value {
	switch {
	case v.Len() >= collect.Long && !variable.IsHole() && !mentions(v, variable.Text()):
		return v
	case v.Kind() == ir.ListKind || v.Kind() == ir.MapKind:
		return v.MapChildren(func(child ir.Value) ir.Value { return replaceIndex(child, variable, index) })
	case variable.IsHole() && v.Kind() == ir.StringKind:
		return ir.Derived(v.Type(), v, variable).Like(v)
	}
	has := func(part ir.Value) bool {
		return variable.Text() != "" && strings.Contains(part.Text(), variable.Text())
	}
	if has(v) && index.IsKnown() {
		return ir.String(strings.ReplaceAll(v.Text(), variable.Text(), index.Text())).Like(v)
	}
	if !slices.ContainsFunc(v.Parts(), has) {
		return v
	}
	var parts []ir.Value
	for _, part := range v.Parts() {
		if !has(part) {
			parts = append(parts, part)
			continue
		}
		for i, text := range strings.Split(part.Text(), variable.Text()) {
			if i > 0 {
				parts = append(parts, index)
			}
			parts = append(parts, ir.String(text).Like(part))
		}
	}
	return ir.Concat(parts...).Like(v)
}

// mentions reports whether a text is in a long list or map, which every member of a group asks.
func mentions(v ir.Value, text string) bool {
	has := func(part ir.Value) bool { return strings.Contains(part.Text(), text) }
	search := func() bool {
		for scalar := range v.Scalars() {
			if has(scalar) || slices.ContainsFunc(scalar.Parts(), has) {
				return true
			}
		}
		return false
	}
	if v.Kind() == ir.ListKind {
		return collect.Derived(v.Items(), "mentions "+text, search)
	}
	return collect.Derived(v.Entries(), "mentions "+text, search)
}
