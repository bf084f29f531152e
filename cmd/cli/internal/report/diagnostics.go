package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/hotc-project/hotc/cmd/cli/internal/term"
	"github.com/hotc-project/hotc/internal/phrase"
	"github.com/hotc-project/hotc/ir"
)

var severityStyles = [...]term.Style{ir.Error: term.Red, ir.Warning: term.Yellow, ir.Info: term.Blue}

// Diagnostics prints the findings that are at least as severe as mildest, each
// followed by an empty line.
func (p *Printer) Diagnostics(f Findings, mildest ir.Severity) {
	if len(f.List) == 0 {
		return
	}
	hidden := newCensor(f)
	for _, d := range f.List {
		if d.Severity <= mildest {
			block{p, f, hidden, gutterWidth(d)}.print(hidden.reword(d))
		}
	}
}

// Summary prints the closing count, with any notes after it.
func (p *Printer) Summary(f Findings, mildest ir.Severity, notes ...string) {
	p.countByRule(f, mildest)
	text := phrase.Count(f.Tally(ir.Error), "error") + ", " + phrase.Count(f.Tally(ir.Warning), "warning")
	if n := f.Tally(ir.Info); n > 0 {
		text += fmt.Sprintf(", %d info", n)
		if mildest < ir.Info {
			text += " (shown with --info)"
		}
	}
	p.printf("%s\n", strings.Join(append([]string{p.paint.Paint(term.Bold, text)}, notes...), "; "))
}

// countByRule gives an overview of more findings than fit a screen or two.
func (p *Printer) countByRule(f Findings, mildest ir.Severity) {
	const many = 10
	counts, total := map[string]int{}, 0
	for _, d := range f.List {
		if d.Severity <= mildest {
			counts[fmt.Sprintf("%s[%s]", d.Severity, d.Rule)]++
			total++
		}
	}
	if total < many {
		return
	}
	for _, name := range slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], strings.Compare(a, b)) }) {
		p.Linef("%*d %s", len(strconv.Itoa(total)), counts[name], name)
	}
}

// A block prints one diagnostic.
type block struct {
	*Printer

	findings Findings
	censor   *censor
	gutter   int // the columns for line numbers
}

func gutterWidth(d ir.Diagnostic) int {
	digits := func(s ir.Span) int {
		if !s.IsValid() {
			return 0
		}
		return len(strconv.Itoa(s.File.Position(s.Start).Line))
	}
	columns := max(2, digits(d.Span))
	for _, r := range d.Related {
		columns = max(columns, digits(r.Span))
	}
	return columns
}

func (b block) print(d ir.Diagnostic) {
	style := severityStyles[d.Severity]
	b.printf("%s%s\n",
		b.paint.Paint(style, fmt.Sprintf("%s[%s]", d.Severity, term.Safe(d.Rule))),
		b.paint.Paint(term.Bold, ": "+term.SafeLines(d.Message, b.margin()+" | ")))
	b.place("-->", d.Span, "^", style, d.Label)
	for _, r := range d.Related {
		b.place(":::", r.Span, "-", term.Blue, r.Message)
	}
	b.note("effect", d.Effect)
	b.note("help", d.Help)
	b.printf("\n")
}

func (b block) margin() string { return strings.Repeat(" ", b.gutter) }

func (b block) place(arrow string, span ir.Span, underline string, style term.Style, label string) {
	if !span.IsValid() {
		b.note("note", label)
		return
	}
	at := span.File.Position(span.Start)
	heading := fmt.Sprintf("%s%s %s:%d:%d", b.margin(), b.paint.Paint(term.Blue, arrow), term.Safe(b.findings.Path(span.File)), at.Line, at.Column)
	label = term.Safe(label)
	s := b.censor.snippet(span.File.Line(at.Line), span)
	if s.isBlank() { // as is every line of a plan's environment
		b.printf("%s\n", strings.TrimSuffix(heading+": "+label, ": "))
		return
	}
	marks := strings.TrimSuffix(strings.Repeat(underline, max(1, term.Width(s.marked)))+" "+label, " ")
	b.printf("%s\n%s %s\n%s %s%s\n", heading,
		b.paint.Paint(term.Blue, fmt.Sprintf("%*d |", b.gutter, at.Line)), strings.TrimRight(s.before+s.marked+s.after, " "),
		b.paint.Paint(term.Blue, b.margin()+" |"), strings.Repeat(" ", term.Width(s.before)), b.paint.Paint(style, marks))
}

func (b block) note(kind, text string) {
	if text != "" {
		b.printf("%s %s %s %s\n", b.margin(), b.paint.Paint(term.Blue, "="), b.paint.Paint(term.Bold, kind+":"),
			term.SafeLines(text, b.margin()+" | "))
	}
}
