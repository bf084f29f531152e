package signal

import (
	"github.com/hotc-project/hotc/analyzer/internal/guest"
	"github.com/hotc-project/hotc/analyzer/internal/property"
	"github.com/hotc-project/hotc/analyzer/rule"
	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/ir"
)

// Edges returns the waits for a signal, by the node that waits.
func Edges(graph *ir.Graph) map[*ir.Node][]ir.Edge {
	edges, joined := map[*ir.Node][]ir.Edge{}, map[[2]*ir.Node]bool{}
	add := func(waiter, sender *ir.Node, at ir.Span) {
		from, to := property.Branches(waiter, sender)
		if from != to && collect.IsNew(joined, [2]*ir.Node{from, to}) {
			edges[from] = append(edges[from], ir.Edge{To: to, Reason: ir.Signal, Span: at})
		}
	}
	gather := func(pass *rule.Pass) {
		for _, w := range waits.Of(pass) {
			flows.Of(pass).senders(w.handle, map[*ir.Node]bool{}, func(sender *ir.Node) { add(w.condition, sender, w.handlePlace()) })
		}
		for _, d := range guest.Deployments.Of(pass) {
			if d.Server != nil && !d.SendsNoSignal() && !d.IsIdle() {
				add(d.Node, d.Server, d.ServerPlace())
			}
		}
	}
	rule.Apply(rule.Subject{Graph: graph}, &rule.Rule{Run: gather})
	return edges
}
