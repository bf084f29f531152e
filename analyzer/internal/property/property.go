// Package property lets a rule walk a node's properties and keep track of where
// each value is written, so that a finding can show the value's whole way.
package property

import (
	"iter"
	"slices"
	"strconv"

	"github.com/hotc-project/hotc/analyzer/rule"
	"github.com/hotc-project/hotc/internal/inspect"
	"github.com/hotc-project/hotc/internal/python"
	"github.com/hotc-project/hotc/internal/schemas"
	"github.com/hotc-project/hotc/ir"
)

// A Field is a value in a node's properties. The zero Field is one that is left out.
type Field struct {
	ir.Value
	Node *ir.Node
	Path []string // keys and list indexes
}

// Of returns all of a node's properties, translated and with defaults.
func Of(n *ir.Node) Field { return Field{Value: n.Properties, Node: n} }

// Made yields the properties of the nodes of these types that the stack may
// make. Heat reads none of an external resource's, nor of a placeholder's.
func Made(pass *rule.Pass, types ...string) iter.Seq[Field] {
	return func(yield func(Field) bool) {
		for n := range pass.Nodes(types...) {
			if IsMade(n) && !yield(Of(n)) {
				return
			}
		}
	}
}

// MadeAt returns the node at an address, if the stack makes it and it has one of the types.
func MadeAt(g *ir.Graph, address ir.Address, types ...string) *ir.Node {
	if address == "" {
		return nil
	}
	if n := g.Node(address); n != nil && IsMade(n) && slices.Contains(types, schemas.Base(n.Type)) {
		return n
	}
	return nil
}

// IsMade reports whether Heat makes the node itself, from its properties.
func IsMade(n *ir.Node) bool { return n.Type != "" && n.Schema != nil && n.Resource.ExternalID == nil }

// IsSound reports whether no mistake has been found in a node's properties, so that they can be judged together.
func IsSound(n *ir.Node) bool {
	return n.Properties.Kind() == ir.MapKind && !n.Properties.IsPoisoned() && !hasStrayKey(n.Given, n.Schema)
}

// hasStrayKey reports whether a key is not in the schema. That has been reported,
// and it may be the very property that a check would miss.
func hasStrayKey(v ir.Value, t *ir.Type) bool {
	if t == nil {
		return false
	}
	return slices.ContainsFunc(v.Items(), func(item ir.Value) bool { return hasStrayKey(item, t.Elem) }) ||
		t.Fields != nil && slices.ContainsFunc(v.Entries(), func(e ir.Entry) bool {
			field := t.Field(e.Key)
			return field == nil || hasStrayKey(e.Value, field.Type)
		})
}

// Key returns the value of a map's key.
func (f Field) Key(key string) Field { return f.child(key, f.Get(key)) }

// Elements returns a list's items.
func (f Field) Elements() []Field {
	elements := make([]Field, len(f.Items()))
	for i, item := range f.Items() {
		elements[i] = f.child(strconv.Itoa(i), item)
	}
	return elements
}

func (f Field) child(step string, v ir.Value) Field {
	return Field{v, f.Node, append(slices.Clip(f.Path), step)}
}

// Label returns the last key of the path.
func (f Field) Label() string {
	for _, step := range slices.Backward(f.Path) {
		if _, err := strconv.Atoi(step); err != nil {
			return step
		}
	}
	return "properties"
}

// Filled says whether the value will be anything but null, false, zero or empty.
func (f Field) Filled() ir.Truth { return python.Truth(f.Value) }

// Target is [MadeAt] for the node that the value refers to.
func (f Field) Target(g *ir.Graph, types ...string) *ir.Node {
	return MadeAt(g, f.Referent(), types...)
}

// Written returns the expression that gives the value. It is not exact when it
// only encloses the value, as a function does.
func (f Field) Written() (e *ir.Expr, exact bool) {
	return f.Node.Resource.Properties.Descend(f.Path...)
}

// Place returns where the node's declaration gives the value.
func (f Field) Place() ir.Span {
	if len(f.Path) == 0 {
		return f.Node.Resource.NameSpan
	}
	if e, exact := f.Written(); !exact { // under an old name, or inside a function
		for step := f.Trail(); step != nil; step = step.Previous {
			if step.Span.IsValid() && e.Place().Contains(step.Span) {
				return step.Span
			}
		}
	}
	return f.Node.Place(f.Path...)
}

// KeyPlace returns where the last key of the path is written, or else the value's place.
func (f Field) KeyPlace() ir.Span {
	last := len(f.Path) - 1
	if e, exact := f.Node.Resource.Properties.Descend(f.Path[:last]...); exact && e.Pair(f.Path[last]) != nil {
		return e.Pair(f.Path[last]).KeySpan
	}
	return f.Place()
}

// Findingf returns a finding at the field, which shows how its value got there.
func (f Field) Findingf(format string, args ...any) ir.Diagnostic {
	return f.trace(ir.Errorf("", f.Place(), format, args...))
}

// Note returns d with the field as a related place, and how its value got there.
func (f Field) Note(d ir.Diagnostic, format string, args ...any) ir.Diagnostic {
	return f.trace(d.Also(f.Place(), format, args...))
}

func (f Field) trace(d ir.Diagnostic) ir.Diagnostic {
	if len(f.Path) == 0 {
		return d
	}
	place, verb := f.Place(), "is set"
	for _, span := range inspect.Way(f.Value) {
		shown := func(r ir.Related) bool { return r.Span == span }
		if !place.Contains(span) && !slices.ContainsFunc(d.Related, shown) {
			d = d.Also(span, "%s %s here", f.Label(), verb)
		}
		verb = "is passed on"
	}
	return d
}

// Report records a finding that holds only as far as sure says.
func Report(pass *rule.Pass, n *ir.Node, sure ir.Truth, d ir.Diagnostic) {
	if sure == ir.Maybe {
		d = d.AtMost(ir.Warning)
	}
	if sure != ir.No {
		pass.Report(n, d)
	}
}
