package engine

import (
	"fmt"
	"sync"

	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/ir/eval"
	"github.com/hotc-project/hotc/runtime"
	"github.com/hotc-project/hotc/runtime/internal/provider"
	"github.com/hotc-project/hotc/runtime/internal/secret"
	"github.com/hotc-project/hotc/runtime/internal/state"
)

// A view answers the evaluator from the state. In a preview, what a change may
// alter is unknown. All use of the evaluator goes through it, under its lock.
type view struct {
	run *run

	mu     sync.Mutex
	faults []ir.Diagnostic // of the call under way
	nested *state.Record   // of the node that the call under way has expanded
	live   bool            // fetch attributes anew, for the stack's outputs
}

// resolve computes a node's properties. For a nested stack it also returns the
// stack and its record.
func (v *view) resolve(stack *eval.Stack, n *ir.Node) (child *eval.Stack, nested *state.Record, faults []ir.Diagnostic) {
	// What can be foreseen is fetched before the lock is taken.
	for _, edge := range n.Edges {
		if edge.Reason == ir.UsesAttribute && edge.Detail != "" && edge.Detail != ir.Mask && edge.Guard == nil {
			_, _ = v.attribute(edge.To, edge.Detail, false) // a failure comes up again below
		}
	}
	v.mu.Lock()
	defer v.mu.Unlock()
	v.faults, v.nested = nil, nil
	child, faults = stack.Resolve(n)
	return child, v.nested, append(faults, v.faults...)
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

// record returns a node's claim and its record, or nil for one that is still to be made.
func (v *view) record(n *ir.Node) (claim, *state.Record) {
	c := v.run.claims.get(n.Address)
	if v.run.preview && (c.action == runtime.Create || c.action == runtime.Replace) {
		return c, nil
	}
	return c, v.run.state.Get(c.mark)
}

// Reference gives what get_resource does.
func (v *view) Reference(n *ir.Node) ir.Value {
	switch _, record := v.record(n); {
	case record == nil && v.run.preview && n.ExternalID.Kind() == ir.StringKind:
		return n.ExternalID
	case record == nil:
		return ir.Reference(n.Address)
	default:
		return v.run.reference(record)
	}
}

func (r *run) reference(record *state.Record) ir.Value {
	switch {
	case record.Stack != nil:
		return ir.String(fmt.Sprintf("arn:openstack:heat::%s:stacks/%s/%s", r.config.Project, record.Name, record.ID))
	case !record.Reference.IsNull():
		return record.Reference.Value
	case record.ID != "":
		return ir.String(record.ID)
	}
	return ir.String(record.Address.Name())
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
	r := v.run
	c, record := v.record(n)
	if record == nil || r.preview && c.action == runtime.Update && !survives(n.Schema, n.Type, name, c.changed) {
		return v.unknown(n, name), nil
	}
	if value, ok := record.Attributes.Lookup(name); ok || record.Stack != nil {
		return value, nil
	}
	if value, ok := record.Fetched.Lookup(name); ok && !live {
		return value, nil
	}
	t, _ := r.providers(record.Type)
	fetcher, ok := t.Provider.(provider.Fetcher)
	if !ok {
		return ir.Null(), nil
	}
	resource := r.resource(record, readOnly{})
	value, err := fetcher.Fetch(r.calls, resource, name)
	if err != nil {
		return ir.Null(), masked(err, resource)
	}
	value = append(secret.In(resource.Properties), r.secretsNamedBy(value)...).Taint(value)
	if !live {
		r.state.Edit(record.Mark, func(record *state.Record) {
			if first, ok := record.Fetched.Lookup(name); ok {
				value = first // another node asked at the same time, and all must agree
			}
			record.Fetched = state.Of(record.Fetched.With(name, value))
		})
	}
	return value, nil
}

func (v *view) unknown(n *ir.Node, name string) ir.Value {
	// Heat does not hold attributes to their declared types, so neither does a preview.
	return ir.Unknown(ir.AnyType.Plain(), ir.Source{Node: n.Address, Name: name})
}

// Nested names a nested stack.
func (v *view) Nested(n *ir.Node) eval.Nested {
	record := v.run.stackRecord(n)
	v.nested = record
	if v.run.preview && v.run.state.Get(record.Mark) == nil {
		unknown := ir.Unknown(ir.StringType.Plain(), ir.Source{Node: n.Address})
		return eval.Nested{Name: unknown, ID: unknown}
	}
	return eval.Nested{Name: ir.String(record.Name), ID: ir.String(record.ID), Removed: record.Stack.Removed, Members: v.run.members(n, record)}
}
