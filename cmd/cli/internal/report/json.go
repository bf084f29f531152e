package report

import (
	"encoding/json"
	"io"

	"github.com/hotc-project/hotc/ir"
)

// A Diagnostic is a finding as --format json gives it.
type Diagnostic struct {
	Rule     string `json:"rule"`
	Severity string `json:"severity"`
	Place
	Label   string  `json:"label,omitempty"`
	Related []Place `json:"related"`
	Effect  string  `json:"effect,omitempty"`
	Help    string  `json:"help,omitempty"`
}

// A Place is a message about a range of a file.
type Place struct {
	Message string `json:"message"`
	File    string `json:"file"`
	Range   struct {
		Start Position `json:"start"`
		End   Position `json:"end"`
	} `json:"range"`
}

// A Position counts lines and code points from 1.
type Position struct {
	Line   int `json:"line"`
	Column int `json:"column"`
}

// JSON returns the findings, those of severity info too. It is never nil.
func (f Findings) JSON() []Diagnostic {
	list, hidden := make([]Diagnostic, len(f.List)), newCensor(f)
	for i, d := range f.List {
		d = hidden.reword(d)
		related := make([]Place, len(d.Related))
		for j, r := range d.Related {
			related[j] = f.place(r.Span, r.Message)
		}
		list[i] = Diagnostic{d.Rule, d.Severity.String(), f.place(d.Span, d.Message), d.Label, related, d.Effect, d.Help}
	}
	return list
}

// place puts what is in no file, such as a fault in a flag's value, at the start
// of the root template, so that readers can count on a file and a range.
func (f Findings) place(span ir.Span, message string) Place {
	if !span.IsValid() && len(f.Graphs) > 0 {
		span.File = f.Graphs[0].Program.Root.File
	}
	p := Place{Message: message}
	p.Range.Start, p.Range.End = Position{1, 1}, Position{1, 1}
	if span.IsValid() {
		p.File = f.Path(span.File)
		p.Range.Start, p.Range.End = Position(span.File.Position(span.Start)), Position(span.File.Position(span.End))
	}
	return p
}

// WriteJSON writes one indented JSON value.
func WriteJSON(w io.Writer, v any) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(v)
}
