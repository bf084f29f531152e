// Package calls lists the templates in use with their calls, for the rules that
// judge what is written rather than what it gives.
package calls

import (
	"slices"

	"github.com/hotc-project/hotc/analyzer/rule"
	"github.com/hotc-project/hotc/internal/bind"
	"github.com/hotc-project/hotc/internal/function"
	"github.com/hotc-project/hotc/internal/inspect"
	"github.com/hotc-project/hotc/ir"
)

// A Template is a module that the stack uses.
type Template struct {
	*ir.Module
	Stacks []*ir.Stack // its instances
}

// Templates lists the modules that are instantiated, the root first.
var Templates = &rule.Fact[[]*Template]{Compute: func(pass *rule.Pass) []*Template {
	var all []*Template
	byModule := map[*ir.Module]*Template{}
	for s := range pass.Graph.Stacks() {
		if s.Module == nil || s.Module.Broken {
			continue
		}
		if byModule[s.Module] == nil {
			byModule[s.Module] = &Template{Module: s.Module}
			all = append(all, byModule[s.Module])
		}
		byModule[s.Module].Stacks = append(byModule[s.Module].Stacks, s)
	}
	return all
}}

// ArgsOf returns the arguments of every call of the functions, which take data.
func ArgsOf(m *ir.Module, functions ...*function.Function) (all []*ir.Expr) {
	for _, call := range onData.Of(m) {
		if slices.Contains(functions, call.function) {
			all = append(all, call.args)
		}
	}
	return all
}

type call struct {
	function *function.Function
	args     *ir.Expr
}

var onData = inspect.Written[[]call]{Compute: func(m *ir.Module) (all []call) {
	for _, e := range m.Calls {
		switch e.Term.(type) {
		case *ir.Call, *bind.InvalidCall:
			all = append(all, call{function.Named(e.Call().Function), e.Call().Args})
		}
	}
	return slices.Clone(all)
}}

// ParameterAt returns the parameter that e reads as a whole, or nil.
func ParameterAt(e *ir.Expr) *ir.Parameter {
	if ref, is := e.Term.(*ir.ParameterRef); is && len(ref.Path) == 0 {
		return ref.Parameter
	}
	return nil
}

// ValuesAt returns what e gives in the template's stacks, if it reads a parameter
// or follows written keys into one, and the value is wanted. Values from one place come once.
func (t *Template) ValuesAt(e *ir.Expr, isWanted func(ir.Value) bool) (values []ir.Value) {
	ref, is := e.Term.(*ir.ParameterRef)
	if !is || ref.Parameter == nil {
		return nil
	}
	seen := map[ir.Span]bool{}
	for _, s := range t.Stacks {
		v := s.Parameters.Get(ref.Parameter.Name)
		for _, step := range ref.Path {
			v = v.Get(step.Scalar.Text())
		}
		if isWanted(v) && !seen[v.Origin()] {
			seen[v.Origin()], values = true, append(values, v)
		}
	}
	return values
}
