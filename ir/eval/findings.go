package eval

import (
	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/rulename"
	"github.com/hotc-project/hotc/ir"
)

// The rules that the evaluator raises, besides those in package rulename.
const (
	ruleConditionalReference = "conditional-reference"
	ruleCycle                = "cycle"
	ruleDefinition           = "invalid-resource"
	ruleFacade               = "facade"
	ruleFunction             = rulename.InvalidFunction
	ruleNotAFunction         = "not-a-function"
	ruleTooEarly             = "evaluated-too-early"
)

// findings collects the diagnostics of a run.
type findings struct {
	pending []ir.Diagnostic
	owners  map[site]ir.Address
}

// A site is one mistake in the source, whichever instance met it.
type site struct {
	rule          string
	severity      ir.Severity
	span, related ir.Span
}

// add records d, unless another node or stack has met the same mistake: the
// members of a group would each tell it with their own values.
func (f *findings) add(d ir.Diagnostic, owner ir.Address) {
	at := site{rule: d.Rule, severity: d.Severity, span: d.Span}
	if len(d.Related) > 0 {
		at.related = d.Related[len(d.Related)-1].Span
	}
	if first, met := f.owners[at]; met && first != owner && d.Span.IsValid() {
		return
	}
	collect.Put(&f.owners, at, owner)
	f.pending = collect.Push(f.pending, d)
}

// drain returns what was found since the last call. An engine needs to hear
// from every node that fails, so the sites are forgotten too.
func (f *findings) drain() []ir.Diagnostic {
	all := ir.Merge(f.pending)
	*f = findings{}
	return all
}
