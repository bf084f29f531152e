package ir

// A Barrier stands for an [Implicit] edge from each of many nodes to each of many others,
// as from thousands of ports to thousands of subnets.
type Barrier struct {
	Name             string // the same in every run, and not to be shown: it may hold a secret
	Waiting, Awaited []*Node
	Detail           string
}

// Edge returns one of those that it stands for.
func (b *Barrier) Edge(from, to *Node) *Edge {
	return &Edge{To: to, Reason: Implicit, Span: from.Resource.TypeSpan, Detail: b.Detail}
}

// nodeBarriers are those that list one node.
type nodeBarriers struct{ waitsAt, behind []*Barrier }

// SetBarriers gives the stack its barriers, and tells its nodes of them.
func (s *Stack) SetBarriers(barriers []*Barrier) {
	if s.Barriers = barriers; len(barriers) == 0 {
		return
	}
	for _, n := range s.Nodes {
		n.barriers = &nodeBarriers{}
	}
	for _, b := range barriers {
		for _, n := range b.Waiting {
			n.barriers.waitsAt = append(n.barriers.waitsAt, b)
		}
		for _, n := range b.Awaited {
			n.barriers.behind = append(n.barriers.behind, b)
		}
	}
}

// Barriers returns those at which the node waits, and those at which others wait for it.
func (n *Node) Barriers() (waitsAt, behind []*Barrier) {
	if n.barriers == nil {
		return nil, nil
	}
	return n.barriers.waitsAt, n.barriers.behind
}

// Follow calls visit with each edge of the node, and with those that its barriers stand for. A search
// needs to cross a barrier only once, so Follow leaves out those in crossed, and adds those that it has finished.
func (n *Node) Follow(crossed map[*Barrier]bool, visit func(Edge)) {
	for _, e := range n.Edges {
		visit(e)
	}
	waitsAt, _ := n.Barriers()
	for _, b := range waitsAt {
		for i := 0; i < len(b.Awaited) && !crossed[b]; i++ {
			visit(*b.Edge(n, b.Awaited[i]))
		}
		crossed[b] = true
	}
}
