package eval

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/function"
	"github.com/hotc-project/hotc/internal/phrase"
	"github.com/hotc-project/hotc/internal/rulename"
	"github.com/hotc-project/hotc/internal/types"
	"github.com/hotc-project/hotc/ir"
)

// A request is one get_attr on its way through groups and provider templates.
type request struct {
	call *ir.Expr
	at   ir.Span // of the attribute's name
	name ir.Value
	path []ir.Value
	step function.Stage // when Heat would find that a catalog type lacks the attribute
}

// inner returns the request that a path makes of a member or a nested resource.
func (q request) inner(path ...ir.Value) request {
	return request{call: q.call, at: path[0].Origin().Or(q.at), name: path[0], path: path[1:], step: q.step}
}

// ofMember answers a request that a group passes on. Heat writes it into the outputs of the
// members' stack, and so validates it, but a provider template takes any name until it exists.
func (f frame) ofMember(m *node, q request) ir.Value {
	if m.kind == nil {
		q.step = function.Evaluated
	}
	return f.attribute(m, q)
}

func (f frame) getAttr(e *ir.Expr, ref *ir.AttributeRef) ir.Value {
	written := ref.Args.Items
	var names [2]ir.Value // of the resource and the attribute
	path := slices.Grow([]ir.Value(nil), max(0, len(written)-len(names)))
	for i, arg := range written {
		v, there := f.naming(arg, func() bool { return i < 2 || !ref.SelectsLast && !f.stack.isRead(names[0], names[1]) })
		if i > 0 && (v.Kind() == ir.ListKind || v.Kind() == ir.MapKind) {
			return f.fail(function.Validated, ir.Errorf(ruleFunction, arg.Span, "%s takes names and indexes, not %s", ref.Function, describe(v)))
		}
		if i < len(names) {
			names[i] = v
		} else if there != ir.No {
			path = append(path, v)
		}
	}
	n, instead := f.node(names[0], ref.Resource, written[0].Span, function.Linked)
	switch {
	case n == nil:
		return instead
	case ref.Path == nil:
		f.link(n, ir.UsesAttribute, e.Span, "")
		return f.allAttributes(n, e).At(e.Span)
	}
	q := request{call: e, at: written[1].Span, name: names[1], path: path, step: function.Validated}
	detail := q.name.Text()
	if q.name.IsSecret() {
		detail = ir.Mask
	}
	f.link(n, ir.UsesAttribute, e.Span, detail)
	if ref.SelectsLast && n.isGroup() {
		q.path = nil
		return f.attributePath(f.attribute(n, q), path, e).Via(e.Span, nil)
	}
	return f.attribute(n, q).Via(e.Span, nil)
}

// attribute answers a request for any kind of node.
func (f frame) attribute(n *node, q request) ir.Value {
	switch {
	case f.mode == placeholders:
		return ir.Null()
	case q.name.IsHole():
		return ir.Derived(ir.AnyType.Plain(), q.name, n.unknown(""))
	case q.name.Kind() != ir.StringKind:
		return f.fail(q.step, ir.Errorf(ruleFunction, q.at, "an attribute's name is needed here, not %s", describe(q.name)))
	case n.opaque():
		return n.unknown(q.name.Text())
	case n.kind != nil && n.kind.Placeholder:
		if f.mode == noValues {
			return n.unknown(q.name.Text())
		}
		return ir.Null()
	case n.Provider != nil:
		return f.providerAttribute(n, q)
	case n.isGroup():
		return f.groupAttribute(n, q)
	case n.child != nil && f.mode != noValues && q.name.Text() == "outputs":
		return f.stackOutputs(n, q)
	case n.child != nil && f.view() != nil && q.name.Text() == "stack_name":
		return f.attributePath(n.child.identity.Name, q.path, q.call)
	}
	field := n.kind.Attributes.Field(q.name.Text())
	if field == nil && !n.kind.OpenAttributes {
		return f.fail(q.step, unknownAttribute(n, q, n.kind.Attributes.FieldNames()))
	}
	return f.attributePath(f.ownAttribute(n, q, field), q.path, q.call)
}

// ownAttribute returns an attribute of a node of a catalog type. field is nil
// for a type whose attributes are open.
func (f frame) ownAttribute(n *node, q request, field *ir.Field) ir.Value {
	name, traits := q.name.Text(), n.traits()
	secret := types.IsSecret(n.Type, name)
	switch view := f.view(); {
	case name != "" && name == traits.Returns && n.resolved && f.mode != noValues:
		return n.Given.Get(name)
	case view != nil:
		v := view.Attribute(n.Node, name)
		if name == traits.Printed && field != nil && field.Type.Kind == ir.StringType && len(q.path) == 0 && v.Kind() == ir.ListKind && v.IsKnown() {
			v = ir.String(v.PythonText()).Like(v)
		}
		return v.SecretIf(secret)
	case field == nil:
		return n.unknown(name)
	}
	t := field.Type
	if len(q.path) > 0 { // no path can be judged on the catalog's word
		t = ir.AnyType.Plain()
	}
	t = cmp.Or(types.Shape(n.Type, name, n.Properties, n.kind.Service.Name != ""), t)
	return ir.Unknown(t, ir.Source{Node: n.Address, Name: name}).SecretIf(secret)
}

func (n *node) unknown(attribute string) ir.Value {
	return ir.Unknown(ir.AnyType.Plain(), ir.Source{Node: n.Address, Name: attribute})
}

func unknownAttribute(n *node, q request, known []string) ir.Diagnostic {
	d := ir.Errorf(rulename.UnknownAttribute, q.at, "%s has no attribute %s", n.Resource.Type, q.name)
	if n.Provider != nil {
		d = n.withMappings(ir.Errorf(rulename.UnknownAttribute, q.at, "%s has no output %s", n.templateName(), q.name))
	}
	if len(known) > 0 {
		d = d.Helpf("it has %s", phrase.List(known))
	}
	return n.helpWithOutput(suggest(d, q.name, known), q.name)
}

// providerAttribute reads an output, or with resource.NAME reaches inside.
func (f frame) providerAttribute(n *node, q request) ir.Value {
	name, inside := q.name.Text(), f.stack.run.module(n.Provider)
	_, declared := inside.outputs[name]
	switch reaches := strings.HasPrefix(name, "resource."); {
	case !reaches && !declared && !inside.isIncomplete():
		return f.fail(function.Evaluated, unknownAttribute(n, q, hintNames(f.stack.run, inside.outputs)))
	case f.mode == noValues || n.child == nil || !reaches && !declared:
		return n.unknown(name)
	case reaches:
		f.stack.run.trace.spoil()
		q.step = function.Evaluated
		return f.reachInside(n, q, n.child.named)
	}
	out := n.child.output(name)
	f.read(out.unit)
	return f.attributePath(out.value, q.path, q.call)
}

// reachInside answers resource.NAME and resource.NAME.ATTRIBUTE.
func (f frame) reachInside(n *node, q request, find func(name string) *node) ir.Value {
	parts := strings.SplitN(q.name.Text(), ".", 3)
	inner := find(parts[1])
	if inner == nil || inner.Guard.Truth() == ir.No {
		if n.child.module.isIncomplete() {
			return ir.Poison()
		}
		name := ir.String(parts[1]).Like(q.name)
		d := ir.Errorf(rulename.UnknownAttribute, q.at, "%q has no resource %s inside it", n.name(), name)
		return f.fail(function.Evaluated, suggest(d, name, n.child.hintNames(f.stack.run)))
	}
	path := q.path
	if len(parts) == 3 {
		path = slices.Insert(slices.Clone(path), 0, ir.String(parts[2]).Like(q.name))
	}
	if len(path) == 0 {
		return f.reference(inner)
	}
	return f.ofMember(inner, q.inner(path...))
}

// allAttributes answers a get_attr that names no attribute.
func (f frame) allAttributes(n *node, call *ir.Expr) ir.Value {
	var all []string
	switch {
	case f.mode == placeholders:
		return ir.Null()
	case n.opaque():
		return n.unknown("")
	case n.Provider != nil:
		all = collect.Map(n.Provider.Outputs, func(out *ir.Output) string { return out.Name })
	default:
		all = n.kind.Attributes.FieldNames()
	}
	var entries []ir.Entry
	for _, name := range all {
		needsPath := n.isGroup() && slices.Contains([]string{"attributes", "outputs", "outputs_list"}, name)
		if name != "show" && !needsPath {
			q := request{call: call, at: call.Span, name: ir.String(name), step: function.Evaluated}
			entries = append(entries, ir.Entry{Key: name, Value: f.attribute(n, q)})
		}
	}
	return ir.Map(entries...)
}
