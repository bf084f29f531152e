package report

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/hotc-project/hotc/cmd/cli/internal/term"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime"
)

// Where says which stack a question or a summary is about.
type Where struct {
	Stack string `json:"stack"`
	runtime.Site
}

// String returns the stack's name and its site, for a sentence.
func (w Where) String() string {
	if w.Backend == "" {
		return fmt.Sprintf("stack %q", w.Stack)
	}
	return fmt.Sprintf("stack %q (%s)", w.Stack, w.SiteText())
}

// SiteText returns the site alone.
func (w Where) SiteText() string {
	text := "backend " + w.Backend
	if w.Project != "" {
		text += ", project " + w.Project
	}
	if w.Region != "" {
		text += ", region " + w.Region
	}
	return text
}

// Question asks whether a run may go ahead and lose these stores. The answer goes on its line.
func (p *Printer) Question(w Where, lost []ir.Address) {
	start, style := "Go", term.Plain
	if len(lost) > 0 {
		names := make([]string, len(lost))
		for i, address := range lost {
			names[i] = strconv.Quote(string(address))
		}
		start, style = "Lose the data of "+strings.Join(names, ", ")+" for good, and go", term.Red
	}
	p.printf("%s [y/N] ", p.paint.Paint(style, term.Safe(fmt.Sprintf("%s ahead with %s?", start, w))))
}

// Done prints the count of what a run did to a stack.
func (p *Printer) Done(w Where, changes []runtime.Change) {
	p.Styled(term.Bold, fmt.Sprintf("%s: %s (%s)", w.Stack, Tally(changes, func(w Words) string { return w.Done }), w.SiteText()))
}

// Outputs prints a map of outputs, one to a line.
func (p *Printer) Outputs(outputs ir.Value, showSecrets bool) {
	for _, e := range outputs.Entries() {
		shown := e.Value
		if !showSecrets {
			shown = Masked(shown)
		}
		text, _ := shown.MarshalJSON() // an output is always known
		if !showSecrets && e.Value.IsWhollySecret() {
			text = []byte(ir.Mask)
		}
		p.printf("%s = %s\n", p.paint.Paint(term.Bold, term.Inert(term.Safe(e.Key))), term.Safe(string(text)))
	}
}

// Masked returns a value with the mask in place of each secret part.
func Masked(v ir.Value) ir.Value {
	if v.IsWhollySecret() {
		return ir.String(ir.Mask)
	}
	return v.MapChildren(Masked)
}
