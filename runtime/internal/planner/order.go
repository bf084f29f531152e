package planner

import "github.com/hotc-project/hotc/ir"

// InOrder visits each of a stack's nodes after those that it waits for. It tells of the cycles that it is certain of.
func InOrder(nodes []*ir.Node, visit func(*ir.Node), report func(ir.Diagnostic)) {
	const waiting, done = 1, 2
	progress, crossed := make(map[*ir.Node]uint8, len(nodes)), map[*ir.Barrier]bool{}
	var reach func(n *ir.Node, certain bool)
	reach = func(n *ir.Node, certain bool) {
		// Edges under unknown conditions may never be there together.
		if progress[n] == waiting && certain {
			report(Cycle(n))
		}
		if progress[n] != 0 || n.Exists == ir.No {
			return
		}
		progress[n] = waiting
		n.Follow(crossed, func(e ir.Edge) { reach(e.To, certain && e.Guard == nil && n.Exists == ir.Yes) })
		progress[n] = done
		visit(n)
	}
	for _, n := range nodes {
		reach(n, true)
	}
}

// Cycle says that a node is on a cycle.
func Cycle(n *ir.Node) ir.Diagnostic {
	return ir.Errorf("cycle", n.Resource.NameSpan, "%q waits for itself, through its dependencies", n.Address)
}
