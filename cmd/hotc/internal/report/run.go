package report

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/hotc-project/hotc/cmd/hotc/internal/term"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime"
)

// Words say an action in each of its tenses.
type Words struct {
	Action      runtime.Action
	Doing, Done string
	Style       term.Style
}

var actions = []Words{
	{runtime.Create, "creating", "created", term.Green},
	{runtime.Update, "updating", "updated", term.Blue},
	{runtime.Replace, "replacing", "replaced", term.Yellow},
	{runtime.Delete, "deleting", "deleted", term.Red},
	{runtime.Keep, "keeping", "kept", term.Faint},
}

// WordsFor returns the words for an action.
func WordsFor(action runtime.Action) Words {
	for _, w := range actions {
		if w.Action == action {
			return w
		}
	}
	return Words{action, string(action), string(action), term.Plain}
}

// Preview prints what a run would do to each resource, and the count.
func (p *Printer) Preview(r runtime.Result) {
	rows := make([][]string, len(r.Changes))
	for i, c := range r.Changes {
		var notes []string
		if c.Possible {
			notes = append(notes, "possibly")
		}
		if len(c.Because) > 0 {
			notes = append(notes, "because of "+strings.Join(c.Because, ", "))
		}
		if c.Retained {
			notes = append(notes, "(stays in the cloud)")
		}
		if c.DeleteAction {
			notes = append(notes, "(runs its DELETE action)")
		}
		if c.Temporary {
			notes = append(notes, "(deleted when the apply ends)")
		}
		rows[i] = []string{string(c.Action), string(c.Address), c.Type, strings.Join(notes, " ")}
	}
	p.table(rows, func(row int) term.Style { return WordsFor(r.Changes[row].Action).Style })
	for _, hook := range r.Hooks {
		p.Linef("the run stops at the %s hook of %s, unless it is cleared with --clear-hook", hook.Name, hook.Address)
	}
	p.printf("%s\n", p.paint.Paint(term.Bold, tally(r.Changes, func(w Words) string { return "to " + string(w.Action) })))
}

// Done prints the count of what a run did to a stack.
func (p *Printer) Done(stack string, changes []runtime.Change) {
	p.printf("%s\n", p.paint.Paint(term.Bold, term.Safe(stack)+": "+tally(changes, func(w Words) string { return w.Done })))
}

func tally(changes []runtime.Change, tense func(Words) string) string {
	counts := map[runtime.Action]int{}
	for _, c := range changes {
		counts[c.Action]++
	}
	var parts []string
	if counts[runtime.Keep] == len(changes) {
		parts = append(parts, "no changes")
	}
	for _, w := range actions {
		if n := counts[w.Action]; n > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", n, tense(w)))
		}
	}
	return strings.Join(parts, ", ")
}

// Outputs prints a map of outputs, one to a line, with secrets masked.
func (p *Printer) Outputs(outputs ir.Value) {
	for _, e := range outputs.Entries() {
		text := ir.Mask
		if !e.Value.IsWhollySecret() {
			data, _ := masked(e.Value).MarshalJSON() // an output is always known
			text = string(data)
		}
		p.printf("%s = %s\n", p.paint.Paint(term.Bold, term.Inert(term.Safe(e.Key))), term.Safe(text))
	}
}

func masked(v ir.Value) ir.Value {
	if v.IsWhollySecret() {
		return ir.String(ir.Mask)
	}
	return v.MapChildren(masked)
}

// Stack prints a stack's condition, and its resources.
func (p *Printer) Stack(s runtime.Stack) {
	line := s.Name + ": " + string(s.Condition)
	if !s.Updated.IsZero() {
		line += ", updated " + s.Updated.UTC().Format(time.RFC3339)
	}
	p.printf("%s\n", p.paint.Paint(term.Bold, term.Safe(line)))
	if s.Reason != "" {
		p.Linef("  reason: %s", s.Reason)
	}
	if s.Holder != nil {
		p.Linef("  locked by %s", s.Holder)
	}
	p.Resources(s.Resources)
}

// Resources prints a table of resources.
func (p *Printer) Resources(list []runtime.Resource) {
	rows, styles := make([][]string, len(list)), slices.Repeat([]term.Style{term.Red}, len(list))
	for i, r := range list {
		condition, note := string(r.Condition), r.Reason
		switch {
		case r.Gone:
			condition, note = "gone", "the next apply makes it again"
		case len(r.Drift) > 0:
			condition, note = "drifted", strings.Join(r.Drift, ", ")
		case r.Condition == runtime.Complete:
			styles[i] = term.Green
		}
		rows[i] = []string{condition, string(r.Address), r.Type, term.Head(term.Safe(r.ID), maxAligned), note}
	}
	p.table(rows, func(row int) term.Style { return styles[row] })
}
