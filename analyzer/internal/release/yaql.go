package release

import (
	"github.com/hotc-project/hotc/analyzer/internal/builtin"
	"github.com/hotc-project/hotc/analyzer/internal/calls"
	"github.com/hotc-project/hotc/analyzer/internal/property"
	"github.com/hotc-project/hotc/analyzer/rule"
	"github.com/hotc-project/hotc/internal/collect"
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
	for _, at := range placesOf(pass, bareKeys) {
		d := pass.Findingf(at, "Heat gives the result of keys() in no fixed order")
		d.Effect = "the list can differ from one update to the next, and what uses it is then updated or replaced"
		pass.Report(nil, d.Helpf("add .orderBy($)"))
	}
}

// findFormat warns whatever the release is, since Heat sets no upper version for the library.
func findFormat(pass *rule.Pass) {
	for _, at := range placesOf(pass, formats) {
		d := pass.Findingf(at, "YAQL has no function format from its version 3.0 on").AtMost(ir.Warning)
		d.Effect = "the expression fails on a cloud whose Heat has the newer library"
		pass.Report(nil, d.Helpf("use concat, or str_replace around the expression"))
	}
}

var (
	bareKeys = searchFor((*yaql.Expression).BareKeys)
	formats  = searchFor(func(e *yaql.Expression) []yaql.Place { return e.CallsOf("format") })
)

// searchFor gives what a search finds in the expressions that are written out.
func searchFor(search func(*yaql.Expression) []yaql.Place) *inspect.Written[[]ir.Span] {
	return &inspect.Written[[]ir.Span]{Compute: func(m *ir.Module) (places []ir.Span) {
		for _, args := range calls.ArgsOf(m, function.YAQL) {
			written := args.Get("expression")
			text, _ := written.Text()
			if expression, err := yaql.Parse(text); err == nil {
				for _, p := range search(expression) {
					places = append(places, inspect.Within(written.Span, text, p.Start, p.End))
				}
			}
		}
		return places
	}}
}

func placesOf(pass *rule.Pass, found *inspect.Written[[]ir.Span]) []ir.Span {
	return collect.Flat(calls.Templates.Of(pass), func(t *calls.Template) []ir.Span { return found.Of(t.Module) })
}
