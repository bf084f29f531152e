package planner

import (
	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/types"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/ir/eval"
	"github.com/hotc-project/hotc/runtime"
)

// This file makes a forecast the evaluator's view of the resources.

// stepOf returns a node's step, or nil for the node that stands for any member of a group.
func (f *forecast) stepOf(n *ir.Node) *Step {
	if s := f.Step(n.Address); s != nil && s.Node == n {
		return s
	}
	return nil
}

// Reference gives what get_resource does.
func (f *forecast) Reference(n *ir.Node) ir.Value {
	if s := f.stepOf(n); s != nil {
		return f.referenceAfter(s)
	}
	return ir.Reference(n.Address)
}

// Attribute gives one attribute of a resource.
func (f *forecast) Attribute(n *ir.Node, name string) ir.Value {
	s := f.stepOf(n)
	if s == nil || s.unread || s.Makes() || f.readsAnew(s.Have, name) {
		return Unknown(n, name)
	}
	changes := s.Action == runtime.Update && !s.Drift.Only && !types.Survives(n, name, s.Diff.Changed)
	if changes && name != types.Show {
		return Unknown(n, name)
	}
	value, err := f.World.Attribute(n, s.Have, name)
	if err != nil && f.inOutputs { // that stops no run
		return Unknown(n, name)
	}
	if err != nil {
		f.faults, f.broken = append(f.faults, ir.Errorf("resource-failed", n.Resource.NameSpan, "cannot read %s of %q: %v", name, n.Address, err)), true
		return ir.Poison()
	}
	if changes {
		return afterUpdate(value, Unknown(n, name))
	}
	if restored := types.Restored(n.Type, name, collect.Union(s.Drift.Undo, s.Have.Undoing)); restored != nil {
		return restored(value, Unknown(n, name))
	}
	return value
}

// afterUpdate returns an object as an update leaves it: unknown, but for the keys that no update changes.
func afterUpdate(object, unknown ir.Value) ir.Value {
	if object.Kind() != ir.MapKind {
		return unknown
	}
	for _, e := range object.Entries() {
		if !types.Lasts(e.Key) {
			object = object.With(e.Key, unknown.SecretIf(e.Value.IsSecret()))
		}
	}
	return object
}

// Unknown returns an attribute that is not known yet. Heat does not hold attributes
// to their declared types, so neither does a plan.
func Unknown(n *ir.Node, attribute string) ir.Value {
	return ir.Unknown(ir.AnyType.Plain(), ir.Source{Node: n.Address, Name: attribute})
}

// Nested decides on a nested stack, which the evaluator is about to expand.
func (f *forecast) Nested(n *ir.Node) eval.Nested {
	if f.unsized == nil {
		if s := f.Nest(f.marks[n.Address.Parent()], n); s.Have != nil {
			if f.marks[n.Address] = s.Have.Mark; !f.built[s.Have.Mark] { // else the next plan gives it another name
				return f.Planner.Nested(n, s.Have)
			}
		}
	}
	unknown := ir.Unknown(ir.StringType.Plain(), ir.Source{Node: n.Address})
	return eval.Nested{Name: unknown, ID: unknown}
}
