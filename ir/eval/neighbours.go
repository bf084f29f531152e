package eval

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/inspect"
	"github.com/hotc-project/hotc/internal/rulename"
	"github.com/hotc-project/hotc/internal/types/trait"
	"github.com/hotc-project/hotc/ir"
)

// missesInAttribute asks a type about the first key of a path into one of its attributes,
// however far that was passed. It warns of a miss, and reports whether that is certain.
func (f frame) missesInAttribute(v ir.Value, path []ir.Value, call *ir.Expr, first int, result string) bool {
	if len(path) == 0 || v.Kind() != ir.UnknownKind || len(v.Sources()) != 1 || f.mode != actual || !f.stack.run.building() ||
		!inspect.IsDetailed(v.Type()) { // as the shapes are that can be missed
		return false
	}
	attribute, n := v.Sources()[0].Name, f.stack.run.made(v.Sources()[0].Node)
	if n == nil || n.traits().Misses == nil || n.traits().Shape(attribute, n.Properties) != v.Type() { // or else it is computed from the attribute
		return false
	}
	miss := n.traits().Misses(trait.Reading{Attribute: attribute, Key: path[0], Properties: n.Properties, Neighbours: f.stack.run})
	if miss == nil {
		return false
	}
	at, _ := call.Call().Args.Descend(strconv.Itoa(first))
	d := ir.Warningf(rulename.MissingPath, at.Place().Or(call.Span), "%s finds no %s in %s: %s", call.Call().Function, path[0], attribute, miss.Reason)
	d.Effect, d.Help = "the result is "+result+", with no error", miss.Help
	f.warn(d.Also(n.Resource.NameSpan, "the attribute is of this resource"))
	return miss.Certain
}

// made returns the node at an address if the stack makes it from properties that have been worked out, or else nil.
func (r *run) made(address ir.Address) *node {
	if address == "" {
		return nil
	}
	n := r.top.find(address)
	if n != nil && n.stack == cmp.Or(r.writer, r.top) { // the stack in hand
		r.trace.addNode(n)
	} else {
		r.learn(lookedAt{address})
	}
	if n == nil || !n.isMade() {
		return nil
	}
	return n
}

// find returns the node at an address below the stack, or nil.
func (s *Stack) find(address ir.Address) (n *node) {
	for name := range strings.SplitSeq(string(address), "/") {
		if n != nil {
			s = n.child
		}
		if s == nil || s.named(name) == nil {
			return nil
		}
		n = s.named(name)
	}
	return n
}

func (n *node) isMade() bool {
	return n.resolved && n.kind != nil && n.Schema != nil && n.Resource.ExternalID == nil && n.Exists != ir.No
}

// Linked is part of [trait.Neighbours].
func (r *run) Linked(reference ir.Value) (typeName string, properties ir.Value) {
	if n := r.made(reference.Referent()); n != nil {
		return n.Type, n.Properties
	}
	return "", ir.Null()
}

type typeInStack struct {
	name  string
	stack *Stack
}

// Beside is part of [trait.Neighbours].
func (r *run) Beside(reference ir.Value, typeName string) []ir.Value {
	n := r.made(reference.Referent())
	if n == nil {
		return nil
	}
	r.trace.spoil()
	all := collect.Cached(&r.ofType, typeInStack{typeName, n.stack}, func() []*node {
		return collect.Where(n.stack.order, func(other *node) bool { return other.Type == typeName && other.Exists != ir.No })
	})
	return collect.Map(all, func(other *node) ir.Value {
		if !other.isMade() {
			return ir.Unknown(ir.MapType.Plain())
		}
		return other.Properties
	})
}
