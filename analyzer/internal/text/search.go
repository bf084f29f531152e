package text

import (
	"sync/atomic"

	"github.com/hotc-project/hotc/analyzer/internal/calls"
	"github.com/hotc-project/hotc/analyzer/rule"
	"github.com/hotc-project/hotc/internal/function"
	"github.com/hotc-project/hotc/internal/inspect"
	"github.com/hotc-project/hotc/ir"
)

// A search looks at each call of some functions whose template and keys are known.
type search struct {
	find    func(replacement) []ir.Diagnostic
	written inspect.Written[searched]
}

// searched is what a search can tell of a module before it has values.
type searched struct {
	found []ir.Diagnostic
	later []*openCall
}

// An openCall is one whose template is not written out. In an editor, that mostly stays the same from check to check.
type openCall struct {
	args *ir.Expr
	last atomic.Pointer[outcome]
}

type outcome struct {
	of    template
	found []ir.Diagnostic
}

// A template is all that a search sees of one.
type template struct {
	text     string
	origin   ir.Span
	isSecret bool
}

func newSearch(find func(replacement) []ir.Diagnostic, functions ...*function.Function) *search {
	s := &search{find: find}
	s.written.Compute = func(m *ir.Module) (result searched) {
		for _, args := range calls.ArgsOf(m, functions...) {
			params, template := args.Get("params"), args.Get("template")
			switch _, isText := template.Text(); {
			case params == nil || template == nil || params.IsComputed():
			case isText:
				result.found = append(result.found, s.in(args, template.Data())...)
			default:
				result.later = append(result.later, &openCall{args: args})
			}
		}
		return result
	}
	inspect.Ahead(&s.written)
	return s
}

func (s *search) in(args *ir.Expr, text ir.Value) []ir.Diagnostic {
	keys := args.Get("params").Pairs
	if len(text.Text())*len(keys) > maxScanned || text.IsSecret() {
		return nil
	}
	return s.find(replacement{template: text, at: args.Get("template").Span, keys: keys})
}

func (s *search) run(pass *rule.Pass) {
	for _, t := range calls.Templates.Of(pass) {
		written := s.written.Of(t.Module)
		reportAll(pass, written.found)
		for _, call := range written.later {
			for _, text := range textsAt(pass, t, call.args.Get("template")) {
				now, last := template{text.Text(), text.Origin(), text.IsSecret()}, call.last.Load()
				if last == nil || last.of != now {
					last = &outcome{now, s.in(call.args, text)}
					call.last.Store(last)
				}
				reportAll(pass, last.found)
			}
		}
	}
}

func reportAll(pass *rule.Pass, found []ir.Diagnostic) {
	for _, d := range found {
		pass.Report(nil, d)
	}
}
