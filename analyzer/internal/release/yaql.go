package release

import (
	"iter"

	"github.com/hotc-project/hotc/analyzer/internal/builtin"
	"github.com/hotc-project/hotc/analyzer/internal/calls"
	"github.com/hotc-project/hotc/analyzer/internal/property"
	"github.com/hotc-project/hotc/analyzer/rule"
	"github.com/hotc-project/hotc/internal/function"
	"github.com/hotc-project/hotc/internal/inspect"
	"github.com/hotc-project/hotc/internal/yaql"
	"github.com/hotc-project/hotc/ir"
)

var _ = builtin.Define(rule.Rule{
	Name:     "unstable-order",
	Summary:  "a YAQL expression that gives a map's keys in an order that can change",
	Severity: ir.Warning,
	Run:      findBareKeys,
})

func findBareKeys(pass *rule.Pass) {
	if !property.OnHeat(pass) {
		return
	}
	for at := range placesOf(pass, (*yaql.Expression).BareKeys) {
		d := pass.Findingf(at, "Heat gives the result of keys() in no fixed order")
		d.Effect = "the list can differ from one update to the next, and what uses it is then updated or replaced"
		pass.Report(nil, d.Helpf("add .orderBy($)"))
	}
}

// findFormat warns whatever the release is, since Heat sets no upper version for the library.
func findFormat(pass *rule.Pass) {
	for at := range placesOf(pass, func(e *yaql.Expression) []yaql.Place { return e.CallsOf("format") }) {
		d := pass.Findingf(at, "YAQL has no function format from its version 3.0 on").AtMost(ir.Warning)
		d.Effect = "the expression fails on a cloud whose Heat has the newer library"
		pass.Report(nil, d.Helpf("use concat, or str_replace around the expression"))
	}
}

// placesOf yields what a search finds in the expressions that are written out.
func placesOf(pass *rule.Pass, search func(*yaql.Expression) []yaql.Place) iter.Seq[ir.Span] {
	return func(yield func(ir.Span) bool) {
		for _, t := range calls.Templates.Of(pass) {
			for _, args := range t.ArgsOf(function.YAQL) {
				written := args.Get("expression")
				text, _ := written.Text()
				expression, err := yaql.Parse(text)
				if err != nil {
					continue
				}
				for _, p := range search(expression) {
					if !yield(inspect.Within(written.Span, text, p.Start, p.End)) {
						return
					}
				}
			}
		}
	}
}
