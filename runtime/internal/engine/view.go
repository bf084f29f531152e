package engine

import (
	"sync"

	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/ir/eval"
	"github.com/hotc-project/hotc/runtime/internal/planner"
	"github.com/hotc-project/hotc/runtime/internal/state"
)

// A view answers the evaluator from the state. All use of the evaluator goes
// through it, under its lock.
type view struct {
	run *run

	mu     sync.Mutex
	faults []ir.Diagnostic // of the call under way
	nest   *nest           // of the node that the call under way has expanded
	live   bool            // fetch attributes anew, for the stack's outputs
}

// resolve computes a node's properties. For a nested stack it also returns the way to run it.
func (v *view) resolve(stack *eval.Stack, n *ir.Node) (*nest, []ir.Diagnostic) {
	// What can be foreseen is fetched before the lock is taken.
	for _, edge := range n.Edges {
		if edge.Reason == ir.UsesAttribute && edge.Detail != "" && edge.Detail != ir.Mask && edge.Guard == nil {
			_, _ = v.attribute(edge.To, edge.Detail, false) // a failure comes up again below
		}
	}
	v.mu.Lock()
	defer v.mu.Unlock()
	v.faults, v.nest = nil, nil
	child, faults := stack.Resolve(n)
	if child == nil {
		return nil, append(faults, v.faults...)
	}
	v.nest.child = child
	return v.nest, append(faults, v.faults...)
}

func (v *view) spares(group *eval.Stack, count int) []*ir.Node {
	v.mu.Lock()
	defer v.mu.Unlock()
	return group.Spares(count)
}

func (v *view) outputs(stack *eval.Stack) (ir.Value, []ir.Diagnostic) {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.faults, v.live = nil, true
	outputs, faults := stack.Outputs()
	for _, fault := range v.faults {
		faults = append(faults, fault.AtMost(ir.Warning))
	}
	return outputs, faults
}

// record returns nil for the node that stands for the members of an empty group.
func (v *view) record(n *ir.Node) *state.Record {
	return v.run.state.Get(v.run.claims.get(n.Address).mark)
}

// Reference gives what get_resource does.
func (v *view) Reference(n *ir.Node) ir.Value {
	if record := v.record(n); record != nil {
		return v.run.planner.Reference(record)
	}
	return ir.Reference(n.Address)
}

// Attribute gives one attribute of a resource.
func (v *view) Attribute(n *ir.Node, name string) ir.Value {
	value, err := v.attribute(n, name, v.live)
	if err != nil {
		v.faults = append(v.faults, failure("read "+name+" of", n.Address, n, err))
		return ir.Poison()
	}
	return value
}

func (v *view) attribute(n *ir.Node, name string, live bool) (ir.Value, error) {
	r, record := v.run, v.record(n)
	if record == nil {
		return planner.Unknown(n, name), nil
	}
	value, fetched, err := r.attribute(r.calls, record, name, live)
	if fetched && !live {
		r.state.Edit(record.Mark, func(record *state.Record) {
			if first, ok := record.Fetched.Lookup(name); ok {
				value = first // another node asked at the same time, and all must agree
			}
			record.Fetched = state.Of(record.Fetched.With(name, value))
		})
	}
	return value, err
}

// Nested names a nested stack.
func (v *view) Nested(n *ir.Node) eval.Nested {
	v.nest = v.run.newNest(n)
	return v.run.planner.Nested(n, v.nest.record)
}
