package analyzer

import (
	"github.com/hotc-project/hotc/analyzer/internal/signal"
	"github.com/hotc-project/hotc/ir"
)

// SignalEdges returns the waits that Heat's own graph lacks, as edges of reason
// [ir.Signal] by the node that waits: from a wait condition to each node that is
// given its handle, and from a deployment to its server.
//
// Like any edge, each joins two nodes of one stack, so a nested stack stands in
// for what it holds. A guest can signal before its stack is complete, so these
// edges may close a cycle that is no deadlock: the rule signal-deadlock decides that.
func SignalEdges(graph *ir.Graph) map[*ir.Node][]ir.Edge { return signal.Edges(graph) }
