package signal

import (
	"github.com/hotc-project/hotc/analyzer/internal/guest"
	"github.com/hotc-project/hotc/analyzer/rule"
	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/ir"
)

// A schedule plays a stack's creation through, to see what can never happen.
//
// A node starts when its stack has started and all that it depends on is done.
// It is done when it has started and all that is nested in it is done. Since
// these are two events, a guest can signal while its stack is still unfinished.
// A handle or a carrier has a third, which needs only one of its readers: it is
// signalled once any sender that holds it has started. A condition is done only
// when its handle is signalled. Each need is looked at once, so the work is linear.
type schedule struct {
	events []event          // those of the nodes, and then one for each barrier
	index  map[*ir.Node]int // of a node's first event
}

type phase uint8

const (
	started phase = iota
	done
	signalled
	phases
)

type event struct {
	node     *ir.Node
	barrier  *ir.Barrier // in place of a node
	phase    phase
	needs    []need
	waiters  []int
	pending  int
	happened bool
}

// A need is one event that another waits for.
type need struct {
	event int
	edge  *ir.Edge    // for a dependency
	read  *guest.Read // for a handle or a carrier that is given on
}

// newSchedule takes in what is certain, or with doubtful also what hangs on an
// unknown condition.
func newSchedule(pass *rule.Pass, doubtful bool) *schedule {
	s := &schedule{index: map[*ir.Node]int{}}
	for n := range pass.Graph.Nodes() {
		s.index[n] = len(s.index) * int(phases)
	}
	s.events = make([]event, len(s.index)*int(phases))
	for n := range pass.Graph.Nodes() {
		for p := range phases {
			e := &s.events[s.id(n, p)]
			e.node, e.phase = n, p
		}
		s.order(n, doubtful)
	}
	for stack := range pass.Graph.Stacks() {
		for _, b := range stack.Barriers {
			s.addBarrier(b, doubtful)
		}
	}
	// What is stuck even with no signals is in a plain cycle, which has its own rule.
	s.run(nil)
	var cyclic []int
	for i, e := range s.events {
		if !e.happened {
			cyclic = append(cyclic, i)
		}
	}
	flow := flows.Of(pass)
	for _, w := range waits.Of(pass) {
		if flow.from(w.handle).senders > 0 && isAccountedFor(pass, w.handle) {
			s.require(s.id(w.condition, done), need{event: s.id(w.handle, signalled)})
			s.addSenders(flow, w.handle)
		}
	}
	s.run(cyclic)
	return s
}

func (s *schedule) id(n *ir.Node, p phase) int { return s.index[n] + int(p) }

func (s *schedule) require(waiter int, n need) {
	s.events[waiter].needs = append(s.events[waiter].needs, n)
	s.events[n.event].waiters = append(s.events[n.event].waiters, waiter)
}

// order adds the needs that Heat's own graph has.
func (s *schedule) order(n *ir.Node, doubtful bool) {
	s.require(s.id(n, done), need{event: s.id(n, started)})
	if parent := n.Stack.Parent; parent != nil {
		s.require(s.id(n, started), need{event: s.id(parent, started)})
		if doubtful || n.Exists == ir.Yes {
			s.require(s.id(parent, done), need{event: s.id(n, done)})
		}
	}
	for i := range n.Edges {
		e := &n.Edges[i]
		if e.To.Exists == ir.Yes && e.Guard == nil || doubtful && e.To.Exists != ir.No && e.Guard.Truth() != ir.No {
			s.require(s.id(n, started), need{event: s.id(e.To, done), edge: e})
		}
	}
}

func (s *schedule) addBarrier(b *ir.Barrier, doubtful bool) {
	passed := len(s.events)
	s.events = append(s.events, event{barrier: b})
	for _, n := range b.Awaited {
		if n.Exists == ir.Yes || doubtful && n.Exists != ir.No {
			s.require(passed, need{event: s.id(n, done)})
		}
	}
	for _, n := range b.Waiting {
		if n.Exists != ir.No {
			s.require(s.id(n, started), need{event: passed})
		}
	}
}

// addSenders adds the ways in which a handle or a carrier can be signalled.
func (s *schedule) addSenders(f flow, n *ir.Node) {
	waiter := s.id(n, signalled)
	if s.events[waiter].needs != nil {
		return
	}
	for i := range f.reads[n] {
		switch r := &f.reads[n][i]; {
		case f.through(*r).senders == 0:
		case guest.Carriers.Has(r.Reader):
			s.require(waiter, need{event: s.id(r.Reader, signalled), read: r})
			s.addSenders(f, r.Reader)
		default:
			s.require(waiter, need{event: s.id(r.Reader, started), read: r})
		}
	}
}

// run finds all that can happen, if the given events are taken for granted.
func (s *schedule) run(granted []int) {
	ready := granted
	for i := range s.events {
		e := &s.events[i]
		if e.happened, e.pending = false, len(e.needs); e.phase == signalled {
			e.pending = min(e.pending, 1)
		}
		if e.pending == 0 {
			ready = append(ready, i)
		}
	}
	for ; len(ready) > 0; ready = ready[1:] {
		e := &s.events[ready[0]]
		if e.happened {
			continue
		}
		e.happened = true
		for _, waiter := range e.waiters {
			if s.events[waiter].pending--; s.events[waiter].pending == 0 {
				ready = append(ready, waiter)
			}
		}
	}
}

// A link is an event that cannot happen, with a need that holds it up.
type link struct {
	*event
	need need
}

// deadlocks returns rings of events that hold each other up. Whatever is stuck
// needs something that is stuck too, so following such needs ends in a ring.
func (s *schedule) deadlocks() (rings [][]link) {
	const finished = -1
	position := make([]int, len(s.events)) // on the present path, from 1
	for first := range len(s.index) * int(phases) {
		var path []link
		at := first
		for !s.events[at].happened && position[at] == 0 {
			path = append(path, s.blockerOf(at))
			position[at], at = len(path), path[len(path)-1].need.event
		}
		if position[at] > 0 {
			rings = append(rings, path[position[at]-1:])
		}
		for _, l := range path {
			position[s.id(l.node, l.phase)] = finished
		}
	}
	return rings
}

func (s *schedule) blockerOf(at int) link {
	e := &s.events[at]
	blocker := collect.First(e.needs, func(n need) bool { return !s.events[n.event].happened })
	if b := &s.events[blocker.event]; b.barrier != nil {
		for s.events[b.needs[0].event].happened {
			b.needs = b.needs[1:] // for all who wait there
		}
		blocker = b.needs[0]
		blocker.edge = b.barrier.Edge(e.node, s.events[blocker.event].node)
	}
	return link{e, blocker}
}
