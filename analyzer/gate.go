package analyzer

import (
	"github.com/hotc-project/hotc/analyzer/internal/policy"
	"github.com/hotc-project/hotc/analyzer/rule"
	"github.com/hotc-project/hotc/internal/setup"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/ir/check"
)

// Gate returns a function that holds one node of a run to the unit's policies, with
// its settings and suppressions applied, or nil if it has no policy. The graph is
// that of the check before the run. The function is safe for concurrent use, and is
// meant for the field Admit of a backend's ApplyRequest.
func Gate(u *check.Unit, graph *ir.Graph) func(*ir.Node) []ir.Diagnostic {
	if len(u.Policies) == 0 {
		return nil
	}
	ask := policy.Gate(u.Policies, rule.Subject{Graph: graph, Target: u.Target})
	return func(n *ir.Node) []ir.Diagnostic { return setup.Settle(u.Directives, ask(n)) }
}
