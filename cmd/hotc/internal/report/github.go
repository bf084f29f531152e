package report

import (
	"fmt"
	"strings"

	"github.com/hotc-project/hotc/cmd/hotc/internal/term"
	"github.com/hotc-project/hotc/ir"
)

// Annotations prints the findings that are at least as severe as mildest as
// workflow commands of GitHub Actions, one a line.
func (p *Printer) Annotations(f Findings, mildest ir.Severity) {
	data := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	separators := strings.NewReplacer(":", "%3A", ",", "%2C")
	property := func(text string) string { return separators.Replace(term.Safe(data.Replace(text))) }
	for i, d := range f.JSON() {
		severity := f.List[i].Severity
		if severity > mildest {
			continue
		}
		start, end := d.Range.Start, d.Range.End
		where := fmt.Sprintf("file=%s,line=%d,endLine=%d", property(d.File), start.Line, end.Line)
		if start.Line == end.Line { // GitHub refuses columns on several lines
			where += fmt.Sprintf(",col=%d,endColumn=%d", start.Column, end.Column)
		}
		text := d.Message
		for _, r := range d.Related {
			text += fmt.Sprintf("\n%s:%d:%d: %s", r.File, r.Range.Start.Line, r.Range.Start.Column, r.Message)
		}
		level := [...]string{ir.Error: "error", ir.Warning: "warning", ir.Info: "notice"}[severity]
		p.printf("::%s %s,title=%s::%s\n", level, where, property(d.Rule), term.Safe(data.Replace(text+d.notes())))
	}
}

// notes returns the effect and the help, each on a new line.
func (d Diagnostic) notes() string {
	text := ""
	if d.Effect != "" {
		text += "\neffect: " + d.Effect
	}
	if d.Help != "" {
		text += "\nhelp: " + d.Help
	}
	return text
}
