package policy

import (
	"github.com/hotc-project/hotc/analyzer/rule"
	"github.com/hotc-project/hotc/internal/query"
	"github.com/hotc-project/hotc/internal/setup"
	"github.com/hotc-project/hotc/ir"
)

// Gate returns a function that asks the policies about one node of a run, whose
// references and attributes are real by then. The subject is the stack as it was
// checked before the run. The function is safe for concurrent use.
func Gate(policies []*setup.Policy, subject rule.Subject) func(*ir.Node) []ir.Diagnostic {
	scope := query.NewScope(subject.Graph.Root)
	var prepared []*policy
	for _, stated := range policies {
		if p := prepare(stated, subject); p.query != nil {
			prepared = append(prepared, p)
		}
	}
	return func(n *ir.Node) (found []ir.Diagnostic) {
		for _, p := range prepared {
			if !p.appliesTo(n) {
				continue
			}
			// Only a preview has holes in the node itself, and the apply will ask again.
			answer := p.query.Ask(n, scope)
			if answer.Truth == ir.Yes || answer.Truth == ir.Maybe && !ir.List(n.Properties, n.Metadata).IsKnown() {
				continue
			}
			report := func(pass *rule.Pass) { pass.Report(n, p.finding(n, answer)) }
			found = append(found, rule.Apply(subject, asRule(p.Policy, report))...)
		}
		return found
	}
}
