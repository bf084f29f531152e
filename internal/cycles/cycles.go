// Package cycles finds the resources that wait for each other.
package cycles

import (
	"slices"

	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/ir"
)

// A Wait is an edge of a cycle, with the node that it leaves.
type Wait struct {
	*ir.Edge
	From        *ir.Node
	Conditional bool // some values leave it out
}

// Find returns the shortest cycle in each set of nodes that all wait for each other,
// from the wait that is most likely the mistake. It looks at each stack by itself:
// a nested stack is one node in its parent, so no edge leaves a stack.
func Find(graph *ir.Graph) (found [][]Wait) {
	search := &searcher{reserve: reserveSteps}
	for stack := range graph.Stacks() {
		if stack.Barriers == nil && !slices.ContainsFunc(stack.Nodes, func(n *ir.Node) bool { return len(n.Edges) > 0 }) {
			continue
		}
		all, loops := arcsOf(stack)
		report := func(arcs []arc) {
			arcs = overBarriers(stack, arcs)
			lead := likelyMistake(arcs)
			found = append(found, collect.Map(slices.Concat(arcs[lead:], arcs[:lead]), func(a arc) Wait {
				return Wait{a.edge, stack.Nodes[a.from], a.guard != nil}
			}))
		}
		for _, loop := range loops {
			if loop.guard.Possible() != ir.No {
				report([]arc{loop})
			}
		}
		search.cycles(all, report)
	}
	return found
}

// cycles reports one cycle for each component that always has one, and one for
// each other component that has one under some conditions.
func (s *searcher) cycles(all digraph, report func([]arc)) {
	components := all.components()
	if len(components) == 0 {
		return
	}
	certain := make(digraph, len(all))
	for _, c := range components {
		for _, v := range c.vertices {
			certain[v] = slices.DeleteFunc(slices.Clone(all[v]), func(a arc) bool { return a.guard != nil })
		}
	}
	reported := make([]bool, len(all))
	for _, c := range certain.components() {
		report(s.shortest(certain, c))
		reported[c.vertices[0]] = true
	}
	for _, c := range components {
		if slices.ContainsFunc(c.vertices, func(v int) bool { return reported[v] }) {
			continue
		}
		if arcs := s.shortest(all, c); arcs != nil {
			report(arcs)
		}
	}
}

// arcsOf returns a stack's edges, with the position of each node as its vertex, and the barriers after those.
// Edges from a node to itself come apart, since each is a mistake of its own.
func arcsOf(stack *ir.Stack) (g digraph, loops []arc) {
	g = make(digraph, len(stack.Nodes))
	for v, n := range stack.Nodes {
		if !isPresent(n) {
			continue
		}
		g[v] = arcsFrom(n)
		if i := slices.IndexFunc(g[v], func(a arc) bool { return a.to == v }); i >= 0 {
			loops = append(loops, g[v][i])
			g[v] = slices.Delete(g[v], i, i+1)
		}
	}
	for _, b := range stack.Barriers {
		var onward []arc
		for _, n := range b.Waiting {
			if v := n.Resource.Position; isPresent(n) {
				g[v] = append(g[v], arc{from: v, to: len(g), guard: n.Guard})
			}
		}
		for _, n := range b.Awaited {
			if v := n.Resource.Position; isPresent(n) {
				onward = append(onward, arc{from: len(g), to: v})
			}
		}
		g = append(g, onward) //nolint:makezero // the barriers follow the nodes
	}
	return g, loops
}

// isPresent allows for an absent stack, in which every node is absent and only its guard tells more.
func isPresent(n *ir.Node) bool {
	return n.Guard.Truth() != ir.No && (n.Exists != ir.No || n.Stack.Exists() == ir.No)
}

// overBarriers makes one arc of the two by which a cycle passes a barrier.
func overBarriers(stack *ir.Stack, cycle []arc) (direct []arc) {
	for i, a := range cycle {
		if b := a.to - len(stack.Nodes); b >= 0 {
			a.to = cycle[(i+1)%len(cycle)].to
			a.edge = stack.Barriers[b].Edge(stack.Nodes[a.from], stack.Nodes[a.to])
		}
		if a.from < len(stack.Nodes) {
			direct = append(direct, a)
		}
	}
	return direct
}

// arcsFrom joins the edges of n that lead to the same node. An arc's guard has
// that of its first node but not of its second, which the next arc brings.
func arcsFrom(n *ir.Node) []arc {
	arcs := make([]arc, 0, len(n.Edges))
	for i := range n.Edges {
		if e := &n.Edges[i]; isPresent(e.To) && e.Guard.Truth() != ir.No {
			arcs = append(arcs, arc{n.Resource.Position, e.To.Resource.Position, e.Guard, e})
		}
	}
	slices.SortStableFunc(arcs, func(a, b arc) int { return a.to - b.to })
	joined := arcs[:0]
	for _, a := range arcs {
		if last := len(joined) - 1; last >= 0 && joined[last].to == a.to {
			joined[last] = joined[last].or(a)
		} else {
			joined = append(joined, a)
		}
	}
	for i := range joined {
		joined[i].guard = joined[i].guard.And(n.Guard)
	}
	return joined
}

// or returns the arc that is there when a or b is, which may be always, as when
// both branches of an if name the same resource.
func (a arc) or(b arc) arc {
	if rankOf(b.edge) > rankOf(a.edge) {
		a.edge = b.edge
	}
	if a.guard = a.guard.Or(b.guard); a.guard != nil && a.guard.Not().Possible() == ir.No {
		a.guard = nil
	}
	return a
}

// rankOf ranks parallel edges. The one to show is the hardest to remove, or
// the advice would be to drop a depends_on that changes nothing.
func rankOf(e *ir.Edge) int {
	rank := 0
	switch e.Reason {
	case ir.UsesReference, ir.UsesAttribute:
		rank = 2
	case ir.Implicit:
		rank = 1
	}
	if e.Guard == nil {
		rank += 3
	}
	return rank
}

// likelyMistake returns the arc most likely to be the mistake. A depends_on is added
// more lightly than a reference, and templates mostly refer to what is above.
func likelyMistake(arcs []arc) int {
	score := func(a arc) (points int) {
		if a.edge.Reason == ir.DependsOn {
			points += 2
		}
		if a.edge.Reason != ir.Implicit {
			points += 2
		}
		if a.to > a.from {
			points++
		}
		return points
	}
	best := 0
	for i, a := range arcs {
		if gain := score(a) - score(arcs[best]); gain > 0 || gain == 0 && a.from < arcs[best].from {
			best = i
		}
	}
	return best
}
