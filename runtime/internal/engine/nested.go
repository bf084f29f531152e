package engine

import (
	"slices"

	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/ir/eval"
	"github.com/hotc-project/hotc/runtime"
	"github.com/hotc-project/hotc/runtime/internal/builtin"
	"github.com/hotc-project/hotc/runtime/internal/state"
)

// stackRecord returns the record of a nested stack: the one that it has, or a
// new one that is not yet in the state.
func (r *run) stackRecord(n *ir.Node) *state.Record {
	parent := r.claims.get(n.Address.Parent()).mark
	if have := r.state.Current(parent, n.Address.Name()); have != nil && have.Stack != nil && have.Type == n.Type {
		return have
	}
	record := r.newRecord(parent, n, 0)
	record.ID, record.Stack = builtin.NewUUID(), &state.Stack{}
	return record
}

// members returns the references of a group's members, if a removal policy may
// need them. A provider template is known by its ARN, or by the listed id of a
// resource inside it, which is what its OS::stack_id would give.
func (r *run) members(n *ir.Node, group *state.Record) map[string]ir.Value {
	policies := n.Properties.Get("removal_policies")
	if policies.Len() == 0 || n.Provider != nil || r.state.Get(group.Mark) == nil {
		return nil
	}
	members := map[string]ir.Value{}
	for _, member := range r.state.Children(group.Mark) {
		if !member.Obsolete {
			members[member.Address.Name()] = r.reference(member)
		}
	}
	eachString(policies, func(listed ir.Value) {
		for record := r.state.Find(listed.Text()); record != nil; record = r.state.Get(record.Parent) {
			if record.Parent == group.Mark {
				members[record.Address.Name()] = listed
			}
		}
	})
	return members
}

// nest runs a provider template or a group, as one node of its parent.
func (r *run) nest(f frame, n *ir.Node, child *eval.Stack, record *state.Record) bool {
	have := r.state.Current(f.mark, n.Address.Name())
	var changed []string
	if record.Created {
		changed, _ = r.changedProperties(record.Properties.Value, n.Properties)
	}
	if !r.enter(n, have, record, len(changed) > 0) {
		return false
	}
	if r.preview && n.Child.Symbolic && len(child.Nodes()) > 0 {
		r.undetermined(n, record)
		return true
	}
	inner := frame{stack: child, mark: record.Mark, rolling: f.rolling}
	if !r.keepImmutable(record.Mark, n.Child) || !r.aside(func() bool { return r.walkNested(inner, n, record, changed) }) {
		return false
	}
	r.leave(n, child, record, len(changed) > 0)
	return r.passPause(n, record.Mark)
}

// enter passes the nested stack's gates, and claims its record.
func (r *run) enter(n *ir.Node, have, record *state.Record, changed bool) bool {
	ok, action, wanted := true, runtime.Keep, r.settingsOf(n)
	switch {
	case have == nil || have.Mark != record.Mark:
		action = runtime.Create
		if have != nil && slices.Contains(n.RestrictedActions, string(runtime.Replace)) {
			c := runtime.Change{Address: n.Address, Action: runtime.Replace, Because: []string{"(type)"}}
			ok = r.permitted(c, n.Resource.NameSpan, n.RestrictedActions)
		}
		ok = ok && r.pass(n.Address, n.Resource.NameSpan, hookIn(n.Hooks, preCreate))
	case changed && record.Condition == runtime.Complete:
		ok = r.pass(n.Address, n.Resource.NameSpan, hookIn(n.Hooks, preUpdate))
	}
	if !ok && !r.preview {
		return false
	}
	if record.Created && slices.Contains(n.RestrictedActions, string(runtime.Update)) {
		r.claims.frozen.Store(n.Address, true)
	}
	r.claims.set(n.Address, claim{mark: record.Mark, action: action})

	// Until it is swept, old resources inside it may need what it used to require.
	wanted.requires = union(wanted.requires, record.Requires)
	if action == runtime.Keep && !changed && !record.Deleting && wanted.match(record) {
		return true
	}
	next := *record
	wanted.store(&next)
	next.Condition, next.Deleting = runtime.Incomplete, false
	if have == nil || have.Mark == record.Mark {
		r.state.Put(&next)
	} else {
		old := *have
		old.Obsolete = true
		r.state.Put(&old, &next)
	}
	return true
}

func (r *run) walkNested(f frame, n *ir.Node, record *state.Record, changed []string) bool {
	nodes := f.stack.Nodes()
	done := false
	if policy := batchPolicy(n, record, changed); policy.IsNull() || r.preview {
		done = r.walk(f, nodes)
	} else {
		f.rolling = f.rolling || record.Created
		done = r.walkInBatches(f, n, nodes, policy)
	}
	if done && !f.rolling && r.usedOutside(record) {
		r.claims.unswept.Store(record.Mark, n)
		return true
	}
	return done && r.sweepNested(record.Mark, n)
}

// leave records that the nested stack matches its node.
func (r *run) leave(n *ir.Node, child *eval.Stack, before *state.Record, changed bool) {
	removed, record := child.Removed(), r.state.Get(before.Mark)
	if record.Condition == runtime.Complete && slices.Equal(removed, record.Stack.Removed) && identical(record.Properties.Value, n.Properties) {
		return
	}
	r.editStack(record.Mark, func(record *state.Record) {
		record.Created, record.Condition = true, runtime.Complete
		record.Properties, record.Stack.Removed = state.Of(n.Properties), removed
		if !before.Created {
			record.Paused = hookIn(n.Hooks, postCreate)
		} else if changed {
			record.Paused = hookIn(n.Hooks, postUpdate)
		}
	})
}

// undetermined previews a group whose members are not known. Anything may
// happen to those that it has.
func (r *run) undetermined(n *ir.Node, record *state.Record) {
	var unknown []string
	for _, e := range n.Properties.Entries() {
		if !e.Value.IsKnown() {
			unknown = append(unknown, e.Key)
		}
	}
	group := runtime.Change{Address: n.Address, Type: n.Type, Action: runtime.Create, Because: unknown, Possible: true}
	r.permitted(group, n.Resource.NameSpan, nil)
	r.changed(group)
	r.eachResourceIn(record.Mark, func(member *state.Record) bool {
		c := runtime.Change{Address: member.Address, Type: member.Type, Because: unknown, Possible: true}
		for _, c.Action = range []runtime.Action{runtime.Update, runtime.Delete, runtime.Replace} {
			r.permitted(c, n.Resource.NameSpan, nil)
		}
		r.changed(c)
		return true
	})
}

// eachResourceIn visits the resources in a stack and below, while visit returns true.
func (r *run) eachResourceIn(stack string, visit func(*state.Record) bool) bool {
	for _, record := range r.state.Children(stack) {
		if record.Stack == nil && !visit(record) || record.Stack != nil && !r.eachResourceIn(record.Mark, visit) {
			return false
		}
	}
	return true
}

// keepImmutable refuses a change to a parameter that was immutable when the
// stack was last applied, and records those that are now.
func (r *run) keepImmutable(mark string, instance *ir.Stack) bool {
	if instance.Module == nil {
		return true
	}
	before, ok := r.state.Get(mark).Stack.Immutable, true
	var entries []ir.Entry
	for _, p := range instance.Module.Parameters {
		value := instance.Parameters.Get(p.Name)
		if old, was := before.Lookup(p.Name); was && differs(old, value) == ir.Yes {
			d := ir.Errorf("immutable", value.Origin().Or(p.NameSpan), "parameter %q is immutable, and the stack has it as %s", p.Name, old.SecretIf(p.Hidden))
			if d.Span != p.NameSpan {
				d = d.Also(p.NameSpan, "declared here")
			}
			ok = r.diagnose(d.Helpf("restore the value, or make a new stack"))
		}
		if p.Immutable {
			entries = append(entries, ir.Entry{Key: p.Name, Value: value})
		}
	}
	if now := ir.Map(entries...); ok && before.Len()+now.Len() > 0 && !identical(before.Value, now) {
		r.editStack(mark, func(record *state.Record) { record.Stack.Immutable = state.Of(now) })
	}
	return ok
}
