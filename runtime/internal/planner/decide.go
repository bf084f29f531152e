package planner

import (
	"cmp"
	"slices"

	"github.com/hotc-project/hotc/internal/types"
	"github.com/hotc-project/hotc/internal/types/trait"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime"
	"github.com/hotc-project/hotc/runtime/internal/state"
)

// A Step is what is to be done for one node.
type Step struct {
	runtime.Change
	Node *ir.Node
	// Have is the record that the step goes on with: one to keep or to update, or an
	// interrupted create to resume. It is nil if the step starts afresh.
	Have *state.Record
	// Old is the resource in service that a replacement takes the place of.
	Old *state.Record
	// Others are all the records at the address but Have, with the deletion policy
	// and the hooks under which they go.
	Others []*state.Record
	// Diff and Drift are never nil. They are large, so the steps that have none share empty ones: replace them whole.
	Diff  *Difference
	Drift *Drift
	// Gates are the hooks to pass first.
	Gates []runtime.Hook
	// Faults say why the step cannot be taken, or may not be.
	Faults []ir.Diagnostic

	// An import is refused if its object is unread, or for the properties in mismatches.
	unread     bool
	mismatches []string
	observed   ir.Value // the properties of an imported object, where Have does not have them
}

// Makes reports whether the step ends with a resource that is new.
func (s *Step) Makes() bool { return s.Action == runtime.Create || s.Action == runtime.Replace }

// The causes that are not properties.
const (
	becauseType      = "(type)"
	becauseMetadata  = "(metadata)"
	becauseCondition = "(condition)"
	becauseUpdating  = "(its last update did not finish)"
	becauseYielded   = "(it gets back what it gave up to a replacement)"
	becauseGone      = "(it was deleted outside hotc)"
	becauseDeleted   = "(an earlier run deleted it)"
	becauseGoing     = "(it is being deleted)"
	becauseLeftOver  = "(another has taken its place)"
)

// Decide compares a node that is no stack with what its address has, in the stack
// whose record has the mark parent.
func (p *Planner) Decide(parent string, n *ir.Node) *Step {
	all := p.recordsAt(parent, n.Address)
	s := p.takeIn(n, all)
	if s == nil {
		s = p.against(n, all.holder)
	}
	if s.Makes() && !s.Possible {
		s = p.amongFormer(s, all.former)
	}
	p.addDrift(s)
	p.settle(s, all)
	s.External = !n.ExternalID.IsNull()
	s.Temporary = types.Of(n.Type).Temporary && n.DeletionPolicy != state.Retain && !s.External && (s.Makes() || s.Have.Life != state.Retired)
	if s.Old != nil {
		old := p.Removal(s.Old, nil)
		s.Erases, s.Retained = old.Erases, old.Retained && old.KeptBy != n.Address
	}
	if s.Makes() {
		s.DeleteAction = slices.ContainsFunc(s.Others, func(other *state.Record) bool { return p.Removal(other, nil).DeleteAction })
	}
	s.Gates = p.gates(s, all.holder)
	return s
}

var noDifference, noDrift = &Difference{}, &Drift{}

func newStep(n *ir.Node, action runtime.Action, because ...string) *Step {
	change := runtime.Change{Address: n.Address, Type: TypeOf(n), Action: action, Because: because}
	return &Step{Change: change, Node: n, Diff: noDifference, Drift: noDrift}
}

// against decides as if have, which may be nil, were the only record at the address.
func (p *Planner) against(n *ir.Node, have *state.Record) *Step {
	switch {
	case have == nil, have.Stack != nil && !p.isOpaque(n, have): // what is in the stack is listed as deleted
		return newStep(n, runtime.Create)
	case !have.Life.Made():
		s := newStep(n, runtime.Create, runtime.BecauseUnfinished)
		if p.resumes(n, have) {
			s.Have = have
		}
		return s
	case p.presence(have) == Gone && have.Life.Ending():
		return newStep(n, runtime.Create, becauseDeleted)
	case p.presence(have) == Gone:
		return newStep(n, runtime.Create, becauseGone)
	case p.presence(have) == Going:
		return newStep(n, runtime.Replace, becauseGoing)
	}
	s := newStep(n, runtime.Keep)
	switch {
	case have.Type != s.Type:
		s.Action, s.Because = runtime.Replace, []string{becauseType}
	case have.External || !n.ExternalID.IsNull():
		if !have.External || n.ExternalID.IsNull() || n.ExternalID.IsKnown() && n.ExternalID.PythonText() != have.ID {
			s.Faults = append(s.Faults, ir.Errorf(ruleImmutable, n.Resource.ExternalID.Place().Or(n.Resource.NameSpan), "the external_id of %q cannot change", n.Address).
				Helpf("give the resource another name, which lets go of the old one if both stand for the same object"))
		}
	default:
		p.compare(s, have)
	}
	switch {
	case s.Action != runtime.Replace:
		s.Have = have
	case have.Life.Retires(): // there is nothing left to replace
		s.Action = runtime.Create
	default:
		s.Old = have
	}
	return s
}

// resumes reports whether an unfinished create was interrupted, and was of what is wanted now.
func (p *Planner) resumes(n *ir.Node, have *state.Record) bool {
	return have.Life == state.Creating && p.presence(have) != Foreign && have.Type == n.Type && !have.External && n.ExternalID.IsNull() &&
		differs(have.Properties.Value, n.Properties) != ir.Yes && differs(have.Metadata.Value, n.Metadata) != ir.Yes
}

// amongFormer looks at what earlier runs replaced and did not get to delete. If the
// template wants one of those again, the stack goes back to it. Otherwise that
// is what a step replaces which has only a remnant at its address.
func (p *Planner) amongFormer(s *Step, former []*state.Record) *Step {
	var barred *Step // an update that cannot be made
	best := s
	for _, old := range former {
		if old.Stack != nil || !p.Whole(old) {
			continue
		}
		switch back := p.against(s.Node, old); {
		case back.Makes() && s.Old == nil:
			s.Action, s.Old, s.Possible = runtime.Replace, old, back.Possible
			s.Because = back.Because
		case !back.Makes() && !ir.HasErrors(back.Faults) && (best == s || len(back.Because) < len(best.Because)):
			best = back
		case !back.Makes():
			barred = back
		}
	}
	if best == s && s.Old == nil && s.Have == nil && barred != nil { // as if the replacement had never been tried
		return barred
	}
	return best
}

// settle notes a step, and the records that it leaves over.
func (p *Planner) settle(s *Step, all records) {
	n := s.Node
	for _, record := range all.list() {
		if s.Have != nil && record.Mark == s.Have.Mark {
			continue
		}
		other := *record
		// A policy that is set in the very apply that replaces a resource is meant for the old one too.
		other.DeletionPolicy = saferPolicy(other.DeletionPolicy, n.DeletionPolicy)
		if p.Whole(record) {
			other.Hooks = n.Hooks
		} else if !record.Superseded() {
			other.Hooks = nil
		}
		s.Others = append(s.Others, &other)
	}
	if record := cmp.Or(s.Have, s.Old, all.holder); record != nil {
		s.From = p.movedFrom(record, n.Address)
	}
	if s.Have != nil && p.Inherited[s.Have.Mark] != "" {
		s.Imported = p.Inherited[s.Have.Mark]
	}
	wanted := p.objectsOf(s)

	p.mu.Lock()
	defer p.mu.Unlock()
	if p.steps != nil {
		p.steps[n.Address] = s
	}
	for _, other := range s.Others {
		p.leftOver[other.Mark] = leftOver{other, s}
	}
	if n.Exists == ir.Yes && len(wanted) > 0 && !p.isElsewhere(n) {
		p.wants.add(n.Address, wanted...)
	}
}

func saferPolicy(a, b string) string {
	for _, policy := range []string{state.Retain, state.Snapshot} {
		if a == policy || b == policy {
			return policy
		}
	}
	return ""
}

// Yields returns what another record at a step's address must give up first, or nil.
func (p *Planner) Yields(s *Step, other *state.Record) *trait.Handover {
	handover, presence := types.Of(other.Type).Handover, p.presence(other)
	if handover == nil || other.External || !other.Life.Made() || other.Life.Retires() || other.Life == state.Deleted ||
		presence != Present && presence != Gone || handover.Deletes && other.DeletionPolicy == state.Retain {
		return nil
	}
	if p.Delegate != nil && types.Of(other.Type).Heat.Prepares == trait.Untouched { // Heat makes no room
		return nil
	}
	// An update that did not finish may have given it what the new one wants.
	unfinished := other.Unfinished.Value
	if handover.Needed(other.Properties.Value, s.Node.Properties) || !unfinished.IsNull() && handover.Needed(unfinished, s.Node.Properties) {
		return handover
	}
	return nil
}
