package text

import (
	"github.com/hotc-project/hotc/analyzer/internal/calls"
	"github.com/hotc-project/hotc/analyzer/rule"
	"github.com/hotc-project/hotc/internal/function"
	"github.com/hotc-project/hotc/ir"
)

// A search looks at each call of some functions whose template and keys are known.
type search struct {
	find    func(replacement) []ir.Diagnostic
	written calls.Written[searched]
}

// searched is what a search can tell of a module before it has values.
type searched struct {
	found []ir.Diagnostic
	later []*ir.Expr // the arguments of the calls whose template is not written out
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
				result.later = append(result.later, args)
			}
		}
		return result
	}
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
		for _, args := range written.later {
			for _, text := range textsAt(pass, t, args.Get("template")) {
				reportAll(pass, s.in(args, text))
			}
		}
	}
}

func reportAll(pass *rule.Pass, found []ir.Diagnostic) {
	for _, d := range found {
		pass.Report(nil, d)
	}
}
