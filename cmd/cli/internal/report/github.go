package report

import (
	"fmt"
	"strings"

	"github.com/hotc-project/hotc/cmd/cli/internal/term"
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
		// The log shows only the text, and a step gets only ten annotations of each level.
		text := d.String()
		if d.Label != "" {
			text += "\n" + d.Label
		}
		for _, r := range d.Related {
			text += "\n" + r.String()
		}
		where := ""
		if d.File != "" {
			where = "file=" + property(d.File) + "," + d.lines() + ","
		}
		level := [...]string{ir.Error: "error", ir.Warning: "warning", ir.Info: "notice"}[severity]
		p.printf("::%s %stitle=%s::%s\n", level, where, property(d.Rule), term.Safe(data.Replace(text+d.Notes())))
	}
}

func (p Place) lines() string {
	start, end := p.Range.Start, p.Range.End
	if start.Line == end.Line {
		return fmt.Sprintf("line=%d,endLine=%d,col=%d,endColumn=%d", start.Line, end.Line, start.Column, end.Column)
	}
	if end.Column == 1 { // the end is exclusive, and endLine is not
		end.Line--
	}
	return fmt.Sprintf("line=%d,endLine=%d", start.Line, end.Line) // GitHub refuses columns on several lines
}

// String returns the message after its file, line and column.
func (p Place) String() string {
	if p.File == "" {
		return p.Message
	}
	return fmt.Sprintf("%s:%d:%d: %s", p.File, p.Range.Start.Line, p.Range.Start.Column, p.Message)
}

// Notes returns the effect and the help, each on a new line.
func (d Diagnostic) Notes() string {
	text := ""
	if d.Effect != "" {
		text += "\neffect: " + d.Effect
	}
	if d.Help != "" {
		text += "\nhelp: " + d.Help
	}
	return text
}
