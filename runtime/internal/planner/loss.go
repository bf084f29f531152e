package planner

import (
	"fmt"
	"slices"

	"github.com/hotc-project/hotc/internal/types"
	"github.com/hotc-project/hotc/internal/types/trait"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime"
	"github.com/hotc-project/hotc/runtime/internal/state"
)

// A loss is a store that the run would lose without having been told that it may.
// To take a store out of the template, and put none in, says so plainly enough.
type loss struct {
	ir.Diagnostic
	address ir.Address
}

func (f *forecast) checkLosses() {
	created := map[string]entry{} // the first new resource of each type
	for _, list := range [][]entry{f.anyMember, f.entries} {
		for _, e := range slices.Backward(list) {
			isNew := e.Action == runtime.Create && !slices.Contains(e.Because, becauseGone) || e.Action == runtime.Replace && e.goes != nil && e.goes.Type != e.Type
			if isNew && !e.External {
				created[e.Type] = e
			}
		}
	}
	// help puts a move first, where one would keep the store.
	help := func(r *Removal, otherwise string) string {
		if s := f.renamed(r.Record); s != nil && !f.FixedAddresses {
			return f.moveHelp(r.Record, s) + "; or " + otherwise
		}
		return otherwise
	}
	for _, e := range f.entries {
		switch r := e.goes; {
		case !e.Erases:
		case r == nil:
			if e.Action == runtime.Update && f.isStore(e.Type) {
				f.Lose(e.Address, e.place(), "undo the change", "%s", describeChange(e.Change))
			}
		case !f.isStore(r.Type) || !r.Erases || r.Record.DeletionPolicy == state.Snapshot:
		case slices.Contains(e.Because, becauseAsked):
			f.Lose(e.Address, e.place(), "leave it out of --replace, or set deletion_policy: Retain to keep the old one", "%s", describeChange(e.Change))
		case e.Action == runtime.Replace:
			f.Lose(e.Address, e.cause(), help(r, "undo the change, or set deletion_policy: Retain to keep the old one"), "%s", describeChange(e.Change))
		case f.displacement(r.Record) != "":
			f.Lose(e.Address, e.place(), help(r, "undo the change, or set deletion_policy: Retain to keep it"), "%q would be deleted, %s", e.Address, f.displacement(r.Record))
		case !r.scaledAway && created[r.Type].node != nil:
			twin, s := created[r.Type], f.renamed(r.Record)
			if s != nil {
				twin = entry{Change: s.Change, node: s.Node}
			}
			f.Lose(e.Address, twin.place(), f.moveHelp(r.Record, s)+"; to keep it in the cloud, apply deletion_policy: Retain first",
				"%s while %q is created, which looks like a rename", describeChange(e.Change), twin.Address)
		}
	}
	f.checkTakenAlong()
}

// displacement says how a record's deletion is a replacement by another name, or gives "". To go back
// from a replacement that never ended is none, since the old resource has stayed in service.
func (f *forecast) displacement(record *state.Record) string {
	switch s := f.leftOver[record.Mark].step; {
	case s == nil || record.Released:
	case record.Superseded():
		return "to end a replacement that an earlier run began"
	case s.Node.Child != nil:
		return "and a nested stack would take its place"
	case s.From != "":
		return fmt.Sprintf("and the one of %q would take its place", s.From)
	case s.Have != nil && s.Have.Life == state.Deleting:
		return "and the one that it replaced, which the cloud refused to delete, would take its place again"
	}
	return ""
}

func (p *Planner) isStore(typeName string) bool {
	if t := p.Target; t != nil && t.Types[typeName] != nil && t.Types[typeName].Store {
		return true
	}
	return types.Of(typeName).Holds == trait.Data
}

// cause returns where the first property that causes a change is written.
func (e entry) cause() ir.Span {
	if e.node != nil && e.node.Address == e.Address && len(e.Because) > 0 {
		return e.node.Place(e.Because[0])
	}
	return e.place()
}

// takenAlong yields the stores that the cloud would delete together with a resource that goes.
func (f *forecast) takenAlong(yield func(store *state.Record, with *Removal) bool) {
	for _, r := range f.Removals {
		takes := types.Of(r.Type).TakesAlong
		if takes == nil || r.Forgets || f.presence(r.Record) != Present || r.Record.NeverMade() {
			continue
		}
		for _, id := range takes(r.Record.Properties.Value) {
			if store := f.Have.Find(id.Text()); store != nil && f.Whole(store) && !yield(store, r) {
				return
			}
		}
	}
}

// findDeletedWith has those of them made again that the template still wants, and reports whether there is any.
func (f *forecast) findDeletedWith() (found bool) {
	for store, with := range f.takenAlong {
		if f.claimed[store.Mark] && !store.External && f.deletedWith[store.Mark] == "" {
			f.deletedWith[store.Mark], found = fmt.Sprintf("(the cloud deletes it with %s, by delete_on_termination)", with.Address), true
		}
	}
	return found
}

// checkTakenAlong refuses to lose one of them that the stack means to keep.
func (f *forecast) checkTakenAlong() {
	erased := map[string]bool{}
	for _, r := range f.Removals {
		erased[r.Record.Mark] = r.Erases && r.Record.DeletionPolicy == ""
	}
	for store, with := range f.takenAlong {
		if !erased[store.Mark] {
			f.Lose(store.Address, ir.Span{}, "back it up first", "%q would be deleted with %q, which has it with delete_on_termination", store.Address, with.Address)
		}
	}
}

// Lose refuses the loss of the data at an address, unless it is allowed. otherwise says how to avoid it.
func (p *Plan) Lose(address ir.Address, span ir.Span, otherwise, format string, args ...any) {
	if p.planner.AllowsLoss(address) {
		return
	}
	d := ir.Errorf(ruleDataLoss, span, format, args...)
	d.Effect = fmt.Sprintf("the data in %q would be lost", address)
	p.losses = append(p.losses, loss{d.Helpf("%s; or, to lose it, pass %s", otherwise, AllowFlag(address)), address})
}

// AllowFlag returns the flag that allows the loss of one resource, fit for a shell.
func AllowFlag(address ir.Address) string { return "--allow-data-loss " + shellWord(string(address)) }
