package heat

import (
	"cmp"
	"context"
	"slices"

	"github.com/hotc-project/hotc/internal/bind"
	"github.com/hotc-project/hotc/internal/fields"
	"github.com/hotc-project/hotc/internal/types"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime"
	"github.com/hotc-project/hotc/runtime/internal/cloud"
	"github.com/hotc-project/hotc/runtime/internal/contract"
	"github.com/hotc-project/hotc/runtime/internal/planner"
	"github.com/hotc-project/hotc/runtime/internal/software"
	"github.com/hotc-project/hotc/runtime/internal/state"
)

// A world answers the planner for Heat. Heat's own preview would not do: it does not
// follow a change to what depends on it.
type world struct {
	*job
	*records

	ctx   context.Context //nolint:containedctx // the planner's questions take none
	err   error           // the first read that failed
	names contract.Names

	decided    planner.Decided
	attributes map[ir.Source]ir.Value
	unshown    map[ir.Source]bool // the values that stay as they are, and that Heat does not show
	templates  map[*ir.Module]pair
	edits      map[part]bool
	compared   map[ir.Address]comparison
	departures map[departure][]*row
	leavers    map[departure][]*row            // those of them that can be taken out
	readers    map[stackID]map[string][]string // see readersIn
	// quiet has the resources that Heat reports as updated though nothing happens to them.
	quiet map[ir.Address]bool
	// renewed has those that Heat must be told to make again.
	renewed map[ir.Address]bool
	// atRisk has those that the update may turn out to delete behind Heat's back.
	atRisk map[ir.Address]*row
	// suspects and plain tell which old values may be secrets.
	suspects func(r *row, part string) bool
	plain    words
	faults   []ir.Diagnostic
}

// Watch lets the world see the steps.
func (w *world) Watch(decided planner.Decided) { w.decided = decided }

// Presence is what Heat takes it to be. It never asks the cloud about a resource that has not failed.
func (w *world) Presence(*state.Record) planner.Presence { return planner.Present }

// ID resolves a name.
func (w *world) ID(kind, name string) (string, error) { return w.names.ID(w.ctx, kind, name) }

// Taken looks for an object that the node would make by name.
func (w *world) Taken(n *ir.Node) (bool, error) { return w.names.Taken(w.ctx, n.Type, n.Properties) }

// Reference gives what get_resource does for a resource that stays.
func (w *world) Reference(n *ir.Node, have *state.Record) (v ir.Value, own bool) {
	switch heat := types.Of(n.Type).Heat; {
	case have.External:
		return ir.Null(), false
	case heat.Reference != "":
		v, err := w.Attribute(n, have, heat.Reference)
		w.err = cmp.Or(w.err, err)
		return v, true
	case heat.HidesReference:
		return w.leaveUnknown(n, ""), true
	}
	return ir.Null(), false
}

func (w *world) leaveUnknown(n *ir.Node, name string) ir.Value {
	s := w.decided(n.Address)
	w.unshown[ir.Source{Node: n.Address, Name: name}] = name != types.Show || s == nil || s.Action != runtime.Update
	return planner.Unknown(n, name)
}

// Attribute gives an attribute as far as Heat's API shows it.
func (w *world) Attribute(n *ir.Node, have *state.Record, name string) (ir.Value, error) {
	key := ir.Source{Node: n.Address, Name: name}
	if _, read := w.attributes[key]; !read {
		value, ok, err := w.readAttribute(w.rows[have.Mark], name)
		if err != nil {
			return ir.Null(), err
		}
		if !ok {
			value = w.leaveUnknown(n, name)
		}
		w.attributes[key] = value.SecretIf(ok && w.exposure.mayRepeat(n, name))
	}
	return w.attributes[key], nil
}

func (w *world) readAttribute(r *row, name string) (ir.Value, bool, error) {
	switch heat := types.Of(r.Type).Heat; {
	case software.IsDeployment(r.Type):
		deployment, err := w.api.Show(w.ctx, cloud.Path("software_deployments", r.id), "software_deployment")
		return deployment.Get("output_values", name), !deployment.IsNull(), err
	case r.unlisted, r.isStack() && heat.Template == "", slices.Contains(heat.Unshown, name):
		return ir.Null(), false, nil
	case name == types.Show: // the API gives it in place of the attributes, and Heat reads it anew in each update
		body, err := w.api.Show(w.ctx, r.path(), "resource")
		return body.Get("attributes"), body.Get("attributes", "id").Truthy(), err
	}
	value, ok, err := w.attribute(w.ctx, r.resource, name)
	return value, ok && !value.IsNull(), err // a failure shows as null
}

// Outputs names those whose text, or something that it reads, has changed. Heat computes
// the others anew each time, so their values say nothing about this run.
func (w *world) Outputs() (names []string, old ir.Value) {
	t, wanted := w.templatesOf(w.Program.Root), w.graph.Root.Outputs
	changes := func(source ir.Source) bool {
		s := w.decided(source.Node)
		return s != nil && s.Action != runtime.Keep
	}
	for _, name := range slices.Concat(t.held.Get(t.outputs).Keys(), wanted.Keys()) {
		if t.differs(t.outputs, name) || holdsKnownSecret(wanted.Get(name)) || slices.ContainsFunc(wanted.Get(name).Sources(), changes) ||
			w.namesEdit(&ir.Node{Stack: w.graph.Root}, t.sent.Get(t.outputs, name), map[string]bool{}) {
			names = append(names, name)
		}
	}
	if len(names) == 0 {
		return nil, ir.Null()
	}
	read, err := w.outputs(w.ctx, w.newRedactor())
	w.err = cmp.Or(w.err, err)
	return names, read.Outputs
}

// Arrangements compares the texts, since Heat does not show what it has made of them.
func (w *world) Arrangements(n *ir.Node) (before, after ir.Value) {
	if n.Stack.Module == nil || n.Owner() != n {
		return before, after
	}
	t := w.templatesOf(n.Stack.Module)
	held, sent := t.held.Get(t.resources, n.Address.Name()), t.sent.Get(t.resources, n.Address.Name())
	if held.IsNull() {
		return before, after
	}
	names := func(definition ir.Value) []string {
		if name := definition.Get(t.dependsOn).Text(); name != "" {
			return []string{name}
		}
		return fields.Texts(ir.List(definition.Get(t.dependsOn).Items()...))
	}
	policy := sent.Get(t.updatePolicy)
	if bind.HasCall(policy, bind.Version(n.Stack.Module)) && w.namesEdit(n, policy, map[string]bool{}) {
		policy = n.UpdatePolicy
	}
	return planner.Arrange(names(held), held.Get(t.updatePolicy)), planner.Arrange(names(sent), policy)
}
