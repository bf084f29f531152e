package engine

import (
	"slices"

	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/types"
	"github.com/hotc-project/hotc/internal/types/heat"
	"github.com/hotc-project/hotc/internal/types/trait"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/ir/eval"
	"github.com/hotc-project/hotc/runtime"
	"github.com/hotc-project/hotc/runtime/internal/planner"
	"github.com/hotc-project/hotc/runtime/internal/state"
)

// A nest runs a nested stack of any kind, as one node of its parent.
type nest struct {
	*planner.Step

	run    *run
	parent string
	record *state.Record // as it was; a new one is not yet in the state
	child  *eval.Stack
	elders []*state.Record // the members that a scaling group had
}

func (r *run) newNest(n *ir.Node) *nest {
	parent := r.claims.get(n.Address.Parent()).mark
	s := &nest{Step: r.planner.Nest(parent, n), run: r, parent: parent}
	if s.record = s.Have; s.Have == nil {
		s.record = planner.NewStack(r.state.Get(parent), n.Address, n.Type)
	} else if types.Of(n.Type).Group.Is(trait.Scaled) {
		s.elders = r.planner.Elders(s.Have)
	}
	return s
}

// perform reports whether the stack came to its end. rolling is that of the frame around it.
func (s *nest) perform(rolling bool) bool {
	r, n, mark := s.run, s.Node, s.record.Mark
	if !r.diagnose(s.Faults...) || !r.pass(n.Resource.NameSpan, s.Gates...) {
		return false
	}
	s.enter()
	walk := func() bool { return s.walk(frame{stack: s.child, mark: mark, rolling: rolling}) }
	if !r.keepImmutable(mark, n.Child) || !r.within(timeoutOf(n.Type, n.Properties), n.Address, walk) {
		return false
	}
	s.leave()
	return r.passPause(n, mark)
}

// enter claims the stack's record.
func (s *nest) enter() {
	r, next := s.run, *s.record
	r.claims.set(s.Address, claim{mark: next.Mark})
	// Until it is swept, old resources inside it may need what it used to require.
	wanted := r.settingsOf(s.Node)
	wanted.requires = collect.Union(wanted.requires, next.Requires)
	// A policy retires only a member that exists, so that is recorded before the member goes.
	own := *next.Stack
	own.Removed = s.child.Removed()
	if s.Action == runtime.Keep && !next.Life.Ending() && !next.Superseded() && wanted.match(&next) && slices.Equal(own.Removed, next.Stack.Removed) {
		return
	}
	if next.Stack = &own; !next.Life.Made() && next.Type == heat.Stack { // they say where it is, and how long a delete may take
		next.Properties = state.Of(s.Node.Properties)
	}
	wanted.store(&next)
	next.On(state.Begin)
	r.install(s.parent, s.Step, &next)
}

func (s *nest) walk(f frame) bool {
	r, nodes, done := s.run, s.child.Nodes(), false
	if policy := s.batchPolicy(); policy.IsNull() {
		done = r.walk(f, nodes)
	} else {
		f.rolling = f.rolling || s.record.Life.Made()
		done = s.walkInBatches(f, nodes, policy)
	}
	if !done {
		return false
	}
	w := sweeper{r}
	left := collect.Where(r.state.Children(f.mark), w.needsSweeping)
	if r.planner.MovesOutOf(s.record) || !f.rolling && w.usedOutside(s.record, left) {
		r.claims.unswept.Store(f.mark, s.Node)
		return true
	}
	if len(left) == 0 {
		w.settle(f.mark, s.Node)
		return true
	}
	return w.sweepNested(f.mark, s.Node)
}

// leave records that the stack matches its node.
func (s *nest) leave() {
	record := s.run.state.Get(s.record.Mark)
	if s.elders != nil {
		order := s.run.planner.Aged(s.Step, s.elders)
		if slices.IsSortedFunc(order, planner.ByNumber) {
			order = nil
		}
		if !slices.Equal(order, record.Stack.Order) {
			s.run.state.EditStack(record.Mark, func(record *state.Record) { record.Stack.Order = order })
		}
	}
	if record.Life == state.Ready && record.Properties.Is(s.Node.Properties) {
		return
	}
	s.run.state.Edit(record.Mark, func(record *state.Record) {
		record.On(state.Match)
		record.Properties, record.Paused = state.Of(s.Node.Properties), s.Pause()
	})
}

// keepImmutable refuses a change to an immutable parameter, and records those that a stack has now.
func (r *run) keepImmutable(mark string, instance *ir.Stack) bool {
	stack := r.state.Get(mark)
	now, faults := planner.Immutable(stack, instance)
	if before := stack.Stack.Immutable; faults == nil && before.Len()+now.Len() > 0 && !before.Is(now) {
		r.state.EditStack(mark, func(record *state.Record) { record.Stack.Immutable = state.Of(now) })
	}
	return r.diagnose(faults...)
}
