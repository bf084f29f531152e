package order

import "github.com/hotc-project/hotc/ir"

// Cycles returns the cycles that the rule reports. In each, a node waits for the
// next, and the last for the first.
func Cycles(graph *ir.Graph) (cycles [][]*ir.Node) {
	eachCycle(graph, func(stack *ir.Stack, arcs []arc) {
		nodes := make([]*ir.Node, len(arcs))
		for i, a := range arcs {
			nodes[i] = stack.Nodes[a.from]
		}
		cycles = append(cycles, nodes)
	})
	return cycles
}
