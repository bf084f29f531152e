package analyzer

import (
	"github.com/hotc-project/hotc/analyzer/internal/order"
	"github.com/hotc-project/hotc/ir"
)

// Cycles returns the cycles that the rule of that name reports: the shortest of
// each knot. In each, a node waits for the next, and the last for the first.
func Cycles(graph *ir.Graph) [][]*ir.Node { return order.Cycles(graph) }
