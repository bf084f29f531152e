package planner

import (
	"cmp"
	"slices"

	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/types"
	"github.com/hotc-project/hotc/internal/types/trait"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime"
	"github.com/hotc-project/hotc/runtime/internal/state"
)

// A Difference is how a resource differs from its node. Its lists hold top-level
// properties, and may hold other causes in brackets.
type Difference struct {
	Before, After ir.Value // the properties that were compared
	Changed       []string // what differs, or may
	Doubtful      []string // the causes that may come to nothing
	Replace       []string // those that ask for a new resource
	Metadata      ir.Truth // whether the metadata section differs
	OldMetadata   ir.Value
}

// Compare finds the properties that differ.
func Compare(before, after ir.Value) Difference {
	d := Difference{Before: before, After: after}
	if ir.Equal(before, after) {
		return d
	}
	for _, name := range collect.Union(before.Keys(), after.Keys()) {
		answer := differs(before.Get(name), after.Get(name))
		if answer != ir.No {
			d.Changed = append(d.Changed, name)
		}
		if answer == ir.Maybe {
			d.Doubtful = append(d.Doubtful, name)
		}
	}
	return d
}

// Differences compares a node with the record that an executor wrote for it.
func Differences(n *ir.Node, have *state.Record) Difference {
	d := Compare(Reissued(n, have.Properties.Value, n.Properties), n.Properties)
	d.Metadata, d.OldMetadata = differs(have.Metadata.Value, n.Metadata), have.Metadata.Value
	// Only an import's record has unknowns. They are the node's own, for what cannot be read.
	d.Changed = slices.DeleteFunc(d.Changed, func(name string) bool { return !d.Before.Get(name).IsKnown() })
	if !have.Metadata.IsKnown() {
		d.Metadata = ir.No
	}
	return d
}

func differs(before, after ir.Value) ir.Truth {
	answer := ir.Compare(before, after).Not()
	if answer == ir.Yes && state.Of(before).Is(after) { // NaN
		return ir.No
	}
	return answer
}

// compare sets the step's action from how a resource of the same type differs from the node.
func (p *Planner) compare(s *Step, have *state.Record) {
	n, traits := s.Node, types.Of(s.Type)
	d := p.World.Differences(n, have)
	d.Changed = slices.DeleteFunc(d.Changed, func(name string) bool {
		return p.namesTheSame(n, name, d.Before.Get(name), d.After.Get(name)) || p.acceptsDrift(n, have, name)
	})
	d.Doubtful = slices.DeleteFunc(d.Doubtful, func(name string) bool { return p.refersToNew(d.After.Get(name)) })
	effect := effectOf(traits, trait.Change{Before: d.Before, After: n.Properties, Changed: d.Changed})
	if effect.Ignored {
		d = Difference{}
	}
	d.Replace = collect.Union(effect.Replaces, s.applyFlags(d))
	erases := effect.Erases

	// What an unfinished update touched is set again, which may erase as that would have.
	if len(have.Touched) > 0 {
		undo := slices.DeleteFunc(Compare(have.Unfinished.Value, n.Properties).Changed, func(name string) bool { return !slices.Contains(have.Touched, name) })
		erases = collect.Union(erases, effectOf(traits, trait.Change{Before: d.Before, After: n.Properties, Changed: undo}).Erases)
		d.Doubtful = slices.DeleteFunc(d.Doubtful, func(name string) bool { return len(d.Replace) == 0 && slices.Contains(have.Touched, name) })
		d.Changed = collect.Union(d.Changed, have.Touched)
	}
	d.Changed = slices.DeleteFunc(d.Changed, func(name string) bool { return slices.Contains(p.splitOff[have.Mark], name) })
	d = p.World.Amend(n, have, d, p.Step)
	if dropped := p.rollsOut(n); dropped == ir.Yes || dropped == ir.Maybe && len(d.Replace) == 0 {
		if d.Replace = []string{becauseRolling}; dropped == ir.Maybe {
			d.Doubtful = append(d.Doubtful, becauseRolling)
		}
	}
	if why := cmp.Or(have.Due, p.Renew[have.Mark], p.deletedWith[have.Mark], p.asked(n, have)); why != "" {
		d.Replace = []string{why}
	} else if have.Life.Retires() && (len(d.Changed) > 0 || d.Metadata != ir.No) {
		d.Replace = []string{state.TemporaryRenewal}
	}
	if s.conclude(d, have); s.Action != runtime.Update {
		return
	}
	s.Erases = slices.ContainsFunc(erases, func(name string) bool { return slices.Contains(d.Changed, name) })
	for _, refusal := range effect.Refusals {
		s.Faults = append(s.Faults, impossible(n, refusal, d))
	}
}

func effectOf(traits *trait.Type, c trait.Change) trait.Effect {
	if traits.Update == nil {
		return trait.Effect{}
	}
	return traits.Update(c)
}

// applyFlags returns the changed properties that Heat's schema does not update in
// place, and refuses those that it holds immutable.
func (s *Step) applyFlags(d Difference) (replace []string) {
	n := s.Node
	for _, name := range d.Changed {
		switch field := n.Schema.Field(name); {
		case field == nil || field.UpdateAllowed && !field.Immutable:
		case !field.Immutable:
			replace = append(replace, name)
		case slices.Contains(d.Doubtful, name):
			s.Faults = append(s.Faults, ir.Warningf(ruleImmutable, n.Place(name), "%s of %q may change, and it is immutable", name, n.Address))
		default:
			s.Faults = append(s.Faults, ir.Errorf(ruleImmutable, n.Place(name), "%s of %q is immutable, so it cannot change", name, n.Address).
				Helpf("restore the value, or give the resource another name to have a new one made"))
		}
	}
	return replace
}

// conclude sets the action and its causes.
func (s *Step) conclude(d Difference, have *state.Record) {
	s.Diff, s.Action, s.Because = new(d), runtime.Update, slices.Clone(d.Changed)
	if d.Metadata != ir.No {
		s.Because = append(s.Because, becauseMetadata)
	}
	switch {
	case len(d.Replace) > 0:
		s.Action, s.Because = runtime.Replace, d.Replace
	case have.Life == state.Yielded && len(have.Touched) > 0:
		s.Because = append(slices.DeleteFunc(s.Because, func(name string) bool {
			return slices.Contains(have.Touched, name) && differs(d.Before.Get(name), d.After.Get(name)) == ir.No
		}), becauseYielded)
	case len(s.Because) > 0:
	case !have.Unfinished.IsNull():
		s.Because = []string{becauseUpdating}
	default:
		s.Action = runtime.Keep
	}
	s.Possible = s.Action != runtime.Keep && !slices.ContainsFunc(s.Because, func(name string) bool {
		return !slices.Contains(d.Doubtful, name) && (name != becauseMetadata || d.Metadata == ir.Yes)
	})
}

func impossible(n *ir.Node, refusal trait.Refusal, d Difference) ir.Diagnostic {
	name := refusal.Property
	before, after := d.Before.Get(name), n.Properties.Get(name)
	fault := ir.Errorf(RuleImpossible, n.Place(name), "%s of %q cannot change: %s", name, n.Address, refusal.Reason)
	if before.IsNumber() {
		fault = ir.Errorf(RuleImpossible, n.Place(name), "%s of %q cannot go from %s to %s: %s", name, n.Address, before.SecretIf(after.IsSecret()), after, refusal.Reason)
	}
	fault.Effect = "the run would fail part of the way"
	return fault.Helpf("restore the value, or add a new resource and copy the data to it")
}

// refersToNew reports whether v holds the id of a resource that is sure to be new.
func (p *Planner) refersToNew(v ir.Value) bool {
	for scalar := range v.Scalars() {
		if scalar.Kind() != ir.ReferenceKind {
			continue
		}
		if s := p.Step(scalar.Referent()); s != nil && s.Makes() && !s.Possible {
			return true
		}
	}
	return false
}
