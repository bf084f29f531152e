package config

import (
	"cmp"
	"slices"

	"github.com/hotc-project/hotc/internal/setup"
	"github.com/hotc-project/hotc/ir"
)

// Inputs are what a stack of hotc.yaml, or that of a test's step, is made from.
type Inputs struct {
	Template     setup.Text
	Environments []setup.Text
	Parameters   []*ir.Binding
}

// inputs adds those that e gives to earlier ones.
func (r *reader) inputs(earlier Inputs, e *ir.Expr) Inputs {
	in := Inputs{cmp.Or(r.path(e.Get("template")), earlier.Template), slices.Clip(earlier.Environments), slices.Clip(earlier.Parameters)}
	for _, item := range e.Get("environments").OneOrMany() {
		in.Environments = append(in.Environments, r.path(item))
	}
	for _, p := range e.Get("parameters").Entries() {
		in.Parameters = append(in.Parameters, &ir.Binding{Name: p.Key, NameSpan: p.KeySpan, Value: p.Value.Data()})
	}
	return in
}
