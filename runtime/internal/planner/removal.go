package planner

import (
	"github.com/hotc-project/hotc/internal/types"
	"github.com/hotc-project/hotc/internal/types/trait"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime"
	"github.com/hotc-project/hotc/runtime/internal/state"
)

// A Removal is what becomes of a record that no step goes on with.
type Removal struct {
	runtime.Change
	// Record has the deletion policy and the hooks under which it goes.
	Record *state.Record
	// Listed is set unless it is a stack, or goes as a part of the step at its address.
	Listed bool
	// Forgets is set if only the record goes, and the cloud is not called.
	Forgets bool
	// KeptBy is the node that stands for the same object, or "".
	KeptBy ir.Address
	// Before and After are the hooks around it, or "".
	Before, After string

	scaledAway bool // it is in a member that its group's size takes away
}

// Removal decides how a record goes. within is that of the stack around it, or nil if that stays.
func (p *Planner) Removal(record *state.Record, within *Removal) *Removal {
	p.mu.Lock()
	set, replaced := p.leftOver[record.Mark]
	p.mu.Unlock()
	own := *record
	if replaced {
		own.DeletionPolicy, own.Hooks = set.record.DeletionPolicy, set.record.Hooks
	}
	if within != nil && within.Retained {
		own.DeletionPolicy, own.Hooks = state.Retain, nil
	}
	r := &Removal{Record: &own, KeptBy: p.keptBy(record), Change: runtime.Change{Address: record.Address, Type: record.Type, Action: runtime.Delete}}
	r.From = p.movedFrom(record, record.Address)
	whole, presence, traits := p.Whole(record), p.presence(record), types.Of(record.Type)

	// A resource that was never finished has nothing worth keeping.
	r.Retained = own.External || own.DeletionPolicy == state.Retain && (own.Life.Made() || own.Stack != nil) || whole && r.KeptBy != "" || presence == Foreign
	// Whatever has a lost object's identity by now is another's.
	r.Forgets = r.Retained || r.KeptBy != "" || own.Life == state.Retired || own.Life == state.Deleted || replaced && presence == Gone && traits.Identity != nil
	r.Erases = whole && !r.Retained && (traits.Holds != trait.Nothing || p.isStore(record.Type))
	r.DeleteAction = !r.Forgets && own.Stack == nil && p.World.HasDeleteAction(record)
	r.Listed = own.Stack == nil && !own.Spare && p.showsAlone(record, set.step)
	if replaced && set.step.Node.Child == nil {
		r.Because = []string{becauseLeftOver}
	}
	if own.Life.Made() && own.Life != state.Retired { // that passed its hooks when it went
		if r.After = HookIn(own.Hooks, PostDelete); !own.Life.Ending() {
			r.Before = HookIn(own.Hooks, PreDelete)
		}
	}
	if within != nil {
		r.scaledAway = within.scaledAway
	} else if group := p.Have.Get(record.Parent); !replaced && group != nil {
		r.scaledAway = types.Of(group.Type).Scales
	}
	return r
}

// showsAlone reports whether a record's removal is a change of its own, and not a part
// of the step at its address, which may be nil.
func (p *Planner) showsAlone(record *state.Record, s *Step) bool {
	switch {
	case s == nil && !record.Superseded():
		return true
	case p.Whole(record):
		return s == nil || s.Old == nil || s.Old.Mark != record.Mark
	}
	return p.presence(record) == Going && (s == nil || s.Action == runtime.Keep)
}

// sweep decides on the records in a stack that no step goes on with.
func (f *forecast) sweep(stack string, within *Removal) {
	for _, record := range state.Sort(f.Have.Children(stack)) {
		switch {
		case f.claimed[record.Mark] && record.Stack != nil:
			f.sweep(record.Mark, nil)
		case !f.claimed[record.Mark]:
			r := f.Removal(record, within)
			f.Removals = append(f.Removals, r)
			f.expectHooks(runtime.Hook{Address: r.Address, Name: r.Before}, runtime.Hook{Address: r.Address, Name: r.After})
			if record.Stack != nil {
				f.sweep(record.Mark, r)
			}
		}
	}
}
