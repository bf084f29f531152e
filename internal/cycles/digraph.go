package cycles

import "github.com/hotc-project/hotc/ir"

// A digraph lists the arcs that leave each vertex. Vertices count from 0.
type digraph [][]arc

// An arc stands for all the edges from one node to another.
type arc struct {
	from, to int
	guard    *ir.Guard // when one of the edges is there; nil for always
	edge     *ir.Edge  // the one to show
}

// A component is a largest set of two or more vertices that all reach each other.
type component struct {
	vertices []int
	// entries are the heads of the back edges of a depth-first search, so every
	// cycle of the component passes through one of them.
	entries []int
}

// components finds the strongly connected components with Tarjan's algorithm.
func (g digraph) components() []component {
	search := tarjan{graph: g, marks: make([]mark, len(g))}
	for v := range g {
		if search.marks[v].number == 0 {
			search.explore(v)
		}
	}
	return search.found
}

type tarjan struct {
	graph   digraph
	marks   []mark
	visited int
	open    []int // visited, and not yet given to a component
	found   []component
}

type mark struct {
	number, low           int // the order of visit from 1, and the least within reach
	onPath, open, isEntry bool
}

func (t *tarjan) explore(v int) {
	t.visited++
	m, first := &t.marks[v], len(t.open)
	*m, t.open = mark{number: t.visited, low: t.visited, onPath: true, open: true}, append(t.open, v)
	for _, a := range t.graph[v] {
		switch other := &t.marks[a.to]; {
		case other.number == 0:
			t.explore(a.to)
			m.low = min(m.low, other.low)
		case other.open:
			m.low = min(m.low, other.number)
			other.isEntry = other.isEntry || other.onPath
		}
	}
	if m.onPath = false; m.low == m.number {
		t.close(t.open[first:])
		t.open = t.open[:first]
	}
}

// close makes a component of vertices that all reach each other.
func (t *tarjan) close(members []int) {
	var c component
	for _, member := range members {
		t.marks[member].open = false
		if t.marks[member].isEntry {
			c.entries = append(c.entries, member)
		}
	}
	if len(members) > 1 {
		c.vertices = append(c.vertices, members...)
		t.found = append(t.found, c)
	}
}
