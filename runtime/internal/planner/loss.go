package planner

import (
	"fmt"
	"slices"
	"strings"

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
	for _, e := range slices.Backward(f.entries) {
		if e.Action == runtime.Create && !e.External && !slices.Contains(e.Because, becauseGone) {
			created[e.Type] = e
		}
	}
	for _, e := range f.entries {
		switch r := e.goes; {
		case !e.Erases:
		case r == nil:
			if e.Action == runtime.Update && isStore(e.Type) {
				f.lose(e.Address, e.place(), "undo the change", "%s", fate(e.Change))
			}
		case !isStore(r.Type) || !r.Erases || r.Record.DeletionPolicy == state.Snapshot:
		case e.Action == runtime.Replace:
			f.lose(e.Address, e.cause(), "undo the change, or set deletion_policy: Retain to keep the old one", "%s", fate(e.Change))
		case !r.Record.Superseded() && f.from[e.Address] != "":
			f.lose(e.Address, e.place(), "undo the change", "%q would be deleted, and the one of %q would take its place", e.Address, f.Step(e.Address).From)
		case !r.scaledAway && created[r.Type].node != nil:
			twin := created[r.Type]
			f.lose(e.Address, twin.place(), "if it was renamed, put the old name back; to keep it in the cloud, apply deletion_policy: Retain first",
				"%s while %q is created, which looks like a rename", fate(e.Change), twin.Address)
		}
	}
	f.checkTakenAlong()
}

func isStore(typeName string) bool { return types.Of(typeName).Holds == trait.Data }

// cause returns where the first property that causes a change is written.
func (e entry) cause() ir.Span {
	if e.node != nil && e.node.Address == e.Address && len(e.Because) > 0 {
		return e.node.Place(e.Because[0])
	}
	return e.place()
}

// checkTakenAlong finds the stores that the stack means to keep, and that the cloud would delete with a server.
func (f *forecast) checkTakenAlong() {
	erased := map[string]bool{}
	for _, r := range f.Removals {
		erased[r.Record.Mark] = r.Erases && r.Record.DeletionPolicy == ""
	}
	for _, r := range f.Removals {
		takes := types.Of(r.Type).TakesAlong
		if takes == nil || r.Forgets || f.presence(r.Record) != Present || r.Record.NeverMade() {
			continue
		}
		for _, id := range takes(r.Record.Properties.Value) {
			if store := f.Have.Find(id.Text()); store != nil && f.Whole(store) && !erased[store.Mark] {
				f.lose(store.Address, ir.Span{}, "back it up first", "%q would be deleted with %q, which has it with delete_on_termination", store.Address, r.Address)
			}
		}
	}
}

func (f *forecast) lose(address ir.Address, span ir.Span, otherwise, format string, args ...any) {
	if f.AllowsLoss(address) {
		return
	}
	d := ir.Errorf(ruleDataLoss, span, format, args...)
	d.Effect = fmt.Sprintf("the data in %q would be lost", address)
	f.losses = append(f.losses, loss{d.Helpf("%s; or, to lose it, pass %s", otherwise, AllowFlag(address)), address})
}

// AllowFlag returns the flag that allows the loss of one resource, fit for a shell.
func AllowFlag(address ir.Address) string {
	text := string(address)
	if strings.Trim(strings.ToLower(text), "abcdefghijklmnopqrstuvwxyz0123456789_-./") != "" {
		text = "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
	}
	return "--allow-data-loss " + text
}
