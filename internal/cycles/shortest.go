package cycles

import (
	"slices"

	"github.com/hotc-project/hotc/ir"
)

// The shortest cycle takes quadratic time to find, and with conditions
// exponential time, so work is counted in steps. A component may take a number
// in proportion to its size, and then draws on a reserve for the whole graph.
const (
	stepsPerArc   = 16
	reserveSteps  = 2_000_000
	stepsPerGuard = 100 // what one call of Guard.Possible is charged
)

// A walk is a path from the start of a search, last arc first.
type walk struct {
	last   arc
	before *walk
	length int
	guard  *ir.Guard // when all its arcs are there
}

// A searcher finds shortest cycles within a budget.
type searcher struct{ reserve, steps int }

// shortest returns the arcs of the shortest cycle in c whose guards can hold
// together, or nil. When the steps run out it returns the best so far. Without
// guards there always is one, since the first search takes one step for each arc.
func (s *searcher) shortest(g digraph, c component) []arc {
	inside := make(map[int]bool, len(c.vertices))
	s.steps = s.reserve
	for _, v := range c.vertices {
		inside[v] = true
		s.steps += stepsPerArc * len(g[v])
	}
	var best *walk
	for _, start := range c.entries {
		limit := len(c.vertices)
		if best != nil {
			limit = best.length - 1
		}
		if found := s.circle(g, inside, start, limit); found != nil {
			best = found
		}
		delete(inside, start) // every cycle through it has been considered
	}
	s.reserve = max(0, min(s.reserve, s.steps))

	var arcs []arc
	for w := best; w != nil && w.length > 0; w = w.before {
		arcs = append(arcs, w.last)
	}
	slices.Reverse(arcs)
	return arcs
}

// circle searches breadth first for a way back to start of at most limit arcs.
// A vertex is visited once for each guard under which it is reached.
func (s *searcher) circle(g digraph, inside map[int]bool, start, limit int) *walk {
	type state struct {
		vertex int
		guard  *ir.Guard
	}
	seen := map[state]bool{}
	queue := []*walk{{last: arc{to: start}}}
	for ; len(queue) > 0 && queue[0].length < limit && s.steps > 0; queue = queue[1:] {
		w := queue[0]
		for _, a := range g[w.last.to] {
			s.steps--
			guard := w.guard.And(a.guard)
			if !inside[a.to] || seen[state{a.to, nil}] || seen[state{a.to, guard}] || !s.allows(w, a, guard) {
				continue
			}
			next := &walk{a, w, w.length + 1, guard}
			if a.to == start {
				return next
			}
			seen[state{a.to, guard}] = true
			queue = append(queue, next)
		}
	}
	return nil
}

// allows reports whether w may go on by a, which makes its guard the given one.
func (s *searcher) allows(w *walk, a arc, guard *ir.Guard) bool {
	if guard == w.guard {
		return true
	}
	s.steps -= stepsPerGuard + w.length
	for ; w.length > 0; w = w.before {
		if w.last.to == a.to {
			return false // a new guard would otherwise let it go round for ever
		}
	}
	return s.steps > 0 && guard.Possible() != ir.No
}
