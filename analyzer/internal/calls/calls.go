// Package calls lists the templates in use with their calls, for the rules that
// judge what is written rather than what it gives.
package calls

import (
	"sync"

	"github.com/hotc-project/hotc/analyzer/rule"
	"github.com/hotc-project/hotc/internal/bind"
	"github.com/hotc-project/hotc/internal/function"
	"github.com/hotc-project/hotc/ir"
)

// A Template is a module that the stack uses, with its calls.
type Template struct {
	*ir.Module
	Stacks []*ir.Stack // its instances

	// Reads gives the names of the parameters that it reads, or nil when that
	// cannot be told, because a name is computed or lines were lost.
	Reads func() map[string]bool

	general func() []*ir.Call // those that have no term of their own
}

func newTemplate(m *ir.Module) *Template {
	return &Template{Module: m, Reads: sync.OnceValue(func() map[string]bool { return reads(m) }), general: sync.OnceValue(func() (calls []*ir.Call) {
		for _, e := range m.Calls {
			switch e.Term.(type) {
			case *ir.Call, *bind.InvalidCall:
				calls = append(calls, e.Call())
			}
		}
		return calls
	})}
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
			byModule[s.Module] = newTemplate(s.Module)
			all = append(all, byModule[s.Module])
		}
		byModule[s.Module].Stacks = append(byModule[s.Module].Stacks, s)
	}
	return all
}}

// ArgsOf returns the arguments of every call of the functions, which take data.
func (t *Template) ArgsOf(functions ...*function.Function) (all []*ir.Expr) {
	for _, call := range t.general() {
		if function.Is(call, functions...) {
			all = append(all, call.Args)
		}
	}
	return all
}

// ParameterAt returns the parameter that e reads as a whole, or nil.
func ParameterAt(e *ir.Expr) *ir.Parameter {
	if ref, is := e.Term.(*ir.ParameterRef); is && len(ref.Path) == 0 {
		return ref.Parameter
	}
	return nil
}

// ValuesAt returns what e gives in the template's stacks, if it reads a parameter
// or follows written keys into one. Values from one place come once.
func (t *Template) ValuesAt(e *ir.Expr) (values []ir.Value) {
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
		if !v.IsNull() && !v.IsHole() && !seen[v.Origin()] {
			seen[v.Origin()], values = true, append(values, v)
		}
	}
	return values
}

func reads(m *ir.Module) map[string]bool {
	if m.Partial {
		return nil
	}
	read := make(map[string]bool, len(m.Parameters))
	for _, use := range m.Uses {
		if use.Kind == ir.ReadsParameter {
			name, written := use.Name.Text()
			if !written {
				return nil
			}
			read[name] = true
		}
	}
	return read
}
