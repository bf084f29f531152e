package report

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/hotc-project/hotc/cmd/cli/internal/term"
	"github.com/hotc-project/hotc/runtime"
)

// Stack prints a stack's condition, and its resources.
func (p *Printer) Stack(s runtime.Stack) {
	line := s.Name + ": " + string(s.Condition)
	if !s.Updated.IsZero() {
		line += ", updated " + s.Updated.UTC().Format(time.RFC3339)
	}
	p.Styled(term.Bold, line)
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
			condition, note = "gone", cmp.Or(note, "the next apply makes it again")
		case r.Faulty && len(r.Drift) > 0:
			condition, note = "faulty", note+"; drifted in "+strings.Join(r.Drift, ", ")
		case r.Faulty:
			condition = "faulty"
		case len(r.Drift) > 0:
			condition, note = "drifted", strings.Join(r.Drift, ", ")
		case r.Condition == runtime.Complete:
			styles[i] = term.Green
		}
		rows[i] = []string{condition, string(r.Address), r.Type, term.Head(term.Safe(r.ID), maxAligned), note}
	}
	for i, row := range Align(rows) {
		p.Row(styles[i], row)
		for _, d := range list[i].Diff {
			p.Linef("      %s", d.AsDrift())
		}
	}
}
