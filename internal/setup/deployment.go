package setup

import (
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/ir/catalog"
)

// A Deployment is what a stack's entry in hotc.yaml says of running it.
type Deployment struct {
	Home
	Links []Link
	// Moves go from an old address to a new one, and Imports from an address to an id.
	Moves, Imports []Pair
	IgnoreDrift    []IgnoredDrift
}

// IsZero reports whether the entry says none of this.
func (d Deployment) IsZero() bool {
	return d.Home == Home{} && len(d.Links)+len(d.Moves)+len(d.Imports)+len(d.IgnoreDrift) == 0
}

// Pending returns a binding for each parameter that another stack's output sets.
func (d Deployment) Pending() (bindings []*ir.Binding) {
	for _, l := range d.Links {
		bindings = append(bindings, l.Binding(ir.Unknown(ir.AnyType.Plain(), ir.Source{Name: l.Parameter.Value})))
	}
	return bindings
}

// A Home says where a stack must run. What is empty is left to flags and to the environment.
type Home struct{ Backend, Cloud, Region string }

// A Link gives a parameter the value of another stack's output.
type Link struct {
	Parameter     Text
	Stack, Output string
	Span          ir.Span // of STACK.OUTPUT
	Home          Home    // of that stack
	// From is that stack. A plan does not keep it.
	From *Stack
}

// A Stack is one whose outputs another takes.
type Stack struct {
	Program *ir.Program
	Target  *catalog.Target
}

// Binding gives the parameter the output's value, which may be unknown.
func (l Link) Binding(v ir.Value) *ir.Binding {
	return &ir.Binding{Name: l.Parameter.Value, NameSpan: l.Parameter.Span, Value: v.At(l.Span), Pending: !v.IsKnown()}
}

// A Pair is an entry of a map.
type Pair struct{ Key, Value Text }

// IgnoredDrift names the properties that others may change, at an address or a pattern.
type IgnoredDrift struct {
	Address    Text
	Properties []string
}
