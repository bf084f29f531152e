package engine

import (
	"slices"

	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime"
	"github.com/hotc-project/hotc/runtime/internal/provider"
	"github.com/hotc-project/hotc/runtime/internal/state"
)

// A step is what is to be done for one node.
type step struct {
	runtime.Change
	node     *ir.Node
	provider provider.Type
	have     *state.Record // nil if there is nothing at the address
	diff     provider.Change
	// For a create or a replacement, have is one of three things.
	resume  bool // an interrupted attempt at the same
	discard bool // a remnant, to be deleted first
	// With neither, it is in service, and is deleted last.
}

// decide compares a node with its record. It reports a change that Heat refuses,
// and then returns nil.
func (r *run) decide(parent string, n *ir.Node, t provider.Type) *step {
	s := &step{node: n, provider: t, have: r.state.Current(parent, n.Address.Name())}
	s.Address, s.Type, s.Action = n.Address, n.Type, runtime.Create
	have := s.have
	if have == nil {
		return s
	}
	_, gone := r.gone.Load(have.Mark)
	switch {
	case have.Stack != nil: // its resources are listed as deleted
	case !have.Created:
		return r.decideUnfinished(s)
	case have.Deleting && !have.Retired:
		s.Action, s.discard, s.Because = runtime.Replace, true, []string{"(unfinished delete)"}
	case gone:
		s.discard, s.Because = true, []string{"(gone)"}
	case have.Type != n.Type:
		s.Action, s.Because = runtime.Replace, []string{"(type)"}
	case have.External || !n.ExternalID.IsNull():
		s.Action = runtime.Keep
		if !have.External || n.ExternalID.IsNull() || n.ExternalID.IsKnown() && n.ExternalID.PythonText() != have.ID {
			r.diagnose(ir.Errorf("immutable", n.Resource.ExternalID.Place().Or(n.Resource.NameSpan), "the external_id of %q cannot change", n.Address).
				Helpf("give the resource another name; to let go of one that hotc made, first apply deletion_policy: Retain"))
			return nil
		}
	default:
		if !r.diagnose(r.compare(s)...) {
			return nil
		}
	}
	if have.Retired && s.Action == runtime.Replace { // there is nothing left to replace
		s.Action = runtime.Create
	}
	return s
}

// decideUnfinished handles a create that an earlier run did not finish.
func (r *run) decideUnfinished(s *step) *step {
	have, n := s.have, s.node
	if old := r.state.Get(have.Replaces); old != nil && old.Stack == nil {
		// If the template has gone back to what the old resource is, so does the stack.
		back := step{node: n, provider: s.provider, have: old}
		if old.Created && old.Type == n.Type && !old.Prepared && !old.Deleting && !old.External && r.compare(&back) == nil && back.Action != runtime.Replace {
			revived, dropped := *old, *have
			revived.Obsolete, dropped.Obsolete = false, true
			r.state.Put(&dropped, &revived)
			r.claims.replaced.Store(dropped.Mark, true)
			return r.decide(have.Parent, n, s.provider)
		}
		s.Action = runtime.Replace
		r.claims.replaced.Store(old.Mark, true)
	}
	s.Because = []string{"(unfinished create)"}
	s.resume = have.Condition == runtime.Incomplete && !have.Deleting && have.Type == n.Type && !have.External && n.ExternalID.IsNull() &&
		differs(have.Properties.Value, n.Properties) != ir.Yes && differs(have.Metadata.Value, n.Metadata) != ir.Yes
	s.discard = !s.resume
	return s
}

func differs(before, after ir.Value) ir.Truth {
	answer := ir.Compare(before, after).Not()
	if answer == ir.Yes && identical(before, after) {
		return ir.No
	}
	return answer
}

// compare sets the step's action from the differences in the properties.
func (r *run) compare(s *step) (faults []ir.Diagnostic) {
	have, n := s.have, s.node
	c := provider.Change{Before: have.Properties.Value, Unfinished: have.Unfinished.Value}
	changed, doubtful := r.changedProperties(c.Before, n.Properties)
	c.Changed = union(changed, have.Touched)
	metadata := differs(have.Metadata.Value, n.Metadata)
	c.Metadata = metadata != ir.No
	for _, name := range changed {
		switch field := n.Schema.Field(name); {
		case field == nil || field.UpdateAllowed && !field.Immutable:
		case field.Immutable:
			faults = append(faults, ImmutableProperty(n, name, slices.Contains(doubtful, name)))
		default:
			c.Replace = append(c.Replace, name)
		}
	}
	c.Replace = union(c.Replace, replacedByPolicy(n, c))
	if planner, ok := s.provider.Provider.(provider.Planner); ok {
		wanted := r.resource(have, readOnly{})
		wanted.Properties, wanted.Metadata = n.Properties, n.Metadata
		c = planner.Plan(wanted, c)
	}
	if r.mustRenew(have, c) {
		c.Replace = []string{becauseTemporary}
	}

	s.diff, s.Action, s.Because = c, runtime.Update, slices.Clone(c.Changed)
	if c.Metadata {
		s.Because = append(s.Because, "(metadata)")
		if metadata == ir.Maybe {
			doubtful = append(doubtful, "(metadata)")
		}
	}
	switch {
	case len(c.Replace) > 0:
		s.Action, s.Because = runtime.Replace, c.Replace
	case len(s.Because) > 0:
	case !c.Unfinished.IsNull():
		s.Because = []string{"(unfinished update)"}
	default:
		s.Action = runtime.Keep
	}
	s.Possible = s.Action != runtime.Keep && !slices.ContainsFunc(s.Because, func(name string) bool { return !slices.Contains(doubtful, name) })
	return faults
}

// changedProperties names those that may differ, and of them those that may not.
func (r *run) changedProperties(before, after ir.Value) (changed, doubtful []string) {
	if ir.Equal(before, after) {
		return nil, nil
	}
	for _, name := range union(before.Keys(), after.Keys()) {
		answer := differs(before.Get(name), after.Get(name))
		if answer != ir.No {
			changed = append(changed, name)
		}
		if answer == ir.Maybe && !r.refersToNew(after.Get(name)) {
			doubtful = append(doubtful, name)
		}
	}
	return changed, doubtful
}

// refersToNew reports whether v holds the id of a resource that is sure to be new.
func (r *run) refersToNew(v ir.Value) bool {
	if v.Kind() == ir.ReferenceKind {
		c := r.claims.get(v.Referent())
		return !c.possible && (c.action == runtime.Create || c.action == runtime.Replace)
	}
	return slices.ContainsFunc(v.Items(), r.refersToNew) ||
		slices.ContainsFunc(v.Entries(), func(e ir.Entry) bool { return r.refersToNew(e.Value) })
}
