package order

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
// It keeps its own stack, as a chain of dependencies can be very long.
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
	path    []int // from the root of the search to the vertex in hand
	open    []int // visited, and not yet given to a component
	found   []component
}

type mark struct {
	number, low           int // the order of visit from 1, and the least within reach
	nextArc               int
	onPath, open, isEntry bool
}

func (t *tarjan) explore(root int) {
	t.enter(root)
	for len(t.path) > 0 {
		v := t.path[len(t.path)-1]
		m := &t.marks[v]
		if m.nextArc == len(t.graph[v]) {
			t.leave(v)
			continue
		}
		to := t.graph[v][m.nextArc].to
		m.nextArc++
		switch other := &t.marks[to]; {
		case other.number == 0:
			t.enter(to)
		case other.open:
			m.low = min(m.low, other.number)
			other.isEntry = other.isEntry || other.onPath
		}
	}
}

func (t *tarjan) enter(v int) {
	t.visited++
	t.marks[v] = mark{number: t.visited, low: t.visited, onPath: true, open: true}
	t.path, t.open = append(t.path, v), append(t.open, v)
}

func (t *tarjan) leave(v int) {
	m := &t.marks[v]
	m.onPath, t.path = false, t.path[:len(t.path)-1]
	if m.low < m.number {
		parent := &t.marks[t.path[len(t.path)-1]]
		parent.low = min(parent.low, m.low)
		return
	}
	first := len(t.open) - 1
	for t.open[first] != v {
		first--
	}
	members := t.open[first:]
	t.open = t.open[:first]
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
