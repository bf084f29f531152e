package signal

import (
	"slices"

	"github.com/hotc-project/hotc/analyzer/internal/guest"
	"github.com/hotc-project/hotc/analyzer/rule"
	"github.com/hotc-project/hotc/ir"
)

// Edges returns the waits for a signal, by the node that waits.
func Edges(graph *ir.Graph) map[*ir.Node][]ir.Edge {
	edges, joined := map[*ir.Node][]ir.Edge{}, map[[2]*ir.Node]bool{}
	add := func(waiter, sender *ir.Node, at ir.Span) {
		from, to := sideBySide(waiter, sender)
		if pair := [2]*ir.Node{from, to}; from != to && !joined[pair] {
			joined[pair] = true
			edges[from] = append(edges[from], ir.Edge{To: to, Reason: ir.Signal, Span: at})
		}
	}
	collect := func(pass *rule.Pass) {
		for _, w := range waits.Of(pass) {
			flows.Of(pass).senders(w.handle, map[*ir.Node]bool{}, func(sender *ir.Node) { add(w.condition, sender, w.handlePlace()) })
		}
		for _, d := range guest.Deployments.Of(pass) {
			if d.Server != nil && !d.IsSilent() && !d.IsIdle() {
				add(d.Node, d.Server, d.ServerPlace())
			}
		}
	}
	rule.Apply(rule.Subject{Graph: graph}, &rule.Rule{Run: collect})
	return edges
}

// sideBySide returns the nodes that are or hold a and b in the innermost stack
// that has both. If one holds the other, it is both results.
func sideBySide(a, b *ir.Node) (*ir.Node, *ir.Node) {
	as, bs := lineage(a), lineage(b)
	i := 0
	for i < min(len(as), len(bs))-1 && as[i] == bs[i] {
		i++
	}
	return as[i], bs[i]
}

// lineage returns the nodes that hold n, from the root stack's down to n.
func lineage(n *ir.Node) (nodes []*ir.Node) {
	for ; n != nil; n = n.Stack.Parent {
		nodes = append(nodes, n)
	}
	slices.Reverse(nodes)
	return nodes
}
