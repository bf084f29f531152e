package engine

import (
	"slices"

	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime"
	"github.com/hotc-project/hotc/runtime/internal/planner"
	"github.com/hotc-project/hotc/runtime/internal/state"
)

// A sweeper deletes the records that no node of a run has claimed.
type sweeper struct{ *run }

// sweep deletes a stack's unclaimed records, each before those that it requires.
// The claimed ones are in the graph too, since order can pass through them. within
// is the removal of the stack itself, or nil if it stays.
func (s sweeper) sweep(stack string, within *planner.Removal) bool {
	records := s.state.Children(stack)
	if !slices.ContainsFunc(records, s.needsSweeping) {
		return true
	}
	index := make(map[string]int, len(records))
	for i, record := range state.Sort(records) {
		index[record.Mark] = i
	}
	g := make(graph, len(records))
	for i, record := range records {
		for _, mark := range record.Requires {
			if required, ok := index[mark]; ok {
				g[required] = append(g[required], i)
			}
		}
	}
	for _, b := range s.state.Barriers(stack) { // each is a task with nothing to do
		for _, record := range b.Behind {
			g[index[record.Mark]] = append(g[index[record.Mark]], len(g))
		}
		g = append(g, collect.Map(b.Waiting, func(record *state.Record) int { return index[record.Mark] })) //nolint:makezero // the barriers follow the records
	}
	g.breakCycles() // an interrupted update may have left edges of two templates
	return s.schedule(g, func(i int) bool {
		if i >= len(records) {
			return true
		}
		if n, unswept := s.claims.unswept.Load(records[i].Mark); unswept {
			return s.withoutSlot(func() bool { return s.sweepNested(records[i].Mark, n.(*ir.Node)) })
		}
		return s.claims.has(records[i]) || s.remove(records[i], within)
	})
}

func (s sweeper) needsSweeping(record *state.Record) bool {
	_, unswept := s.claims.unswept.Load(record.Mark)
	return unswept || !s.claims.has(record)
}

// sweepNested sweeps a nested stack that stays.
func (s sweeper) sweepNested(mark string, n *ir.Node) bool {
	if !s.sweep(mark, nil) {
		return false
	}
	s.settle(mark, n)
	return true
}

// settle has a nested stack with nothing left to sweep require only what its node does.
func (s sweeper) settle(mark string, n *ir.Node) {
	if wanted := s.settingsOf(n); !wanted.match(s.state.Get(mark)) {
		s.state.Edit(mark, wanted.store)
	}
}

// sweepBatch deletes what the members of a batch have replaced, and the members that it drops.
func (s sweeper) sweepBatch(group string, b batch) bool {
	var old []*state.Record
	for _, n := range b.nodes {
		old = append(old, s.state.Former(group, n.Address.Name())...)
	}
	for _, name := range b.drops {
		if old = append(old, s.state.Former(group, name)...); s.state.Current(group, name) != nil {
			old = append(old, s.state.Current(group, name))
		}
	}
	old = slices.DeleteFunc(old, s.planner.MovesOutOf)
	return s.each(len(old), func(i int) bool { return s.remove(old[i], nil) })
}

// usedOutside reports whether something left to be swept from a nested stack is named
// by a resource outside it. Heat sweeps each nested stack as it ends, and fails
// if such a user has yet to move; here the sweep is left to the parent.
func (s sweeper) usedOutside(stack *state.Record, left []*state.Record) bool {
	unused := func(record *state.Record) bool {
		if s.claims.has(record) {
			return true
		}
		s.claims.usersOnce.Do(s.findUsers)
		users, used := s.claims.users[record.Mark]
		return !used || stack.Address.Contains(users)
	}
	return slices.ContainsFunc(left, func(record *state.Record) bool { return !unused(record) || !s.state.Each(record.Mark, unused) })
}

// findUsers finds, for each resource, the innermost stack that holds all who name it.
func (s sweeper) findUsers() {
	s.claims.users = map[string]ir.Address{}
	for _, user := range s.state.All() {
		if user.Stack != nil {
			continue
		}
		for v := range ir.List(user.Properties.Value, user.Unfinished.Value).Scalars() {
			used := s.state.Find(v.Text())
			if used == nil {
				continue
			}
			common, seen := s.claims.users[used.Mark]
			if !seen {
				common = user.Address.Parent()
			}
			for !common.Contains(user.Address) {
				common = common.Parent()
			}
			s.claims.users[used.Mark] = common
		}
	}
}

// remove deletes a resource or a nested stack, and drops its record.
func (s sweeper) remove(record *state.Record, within *planner.Removal) bool {
	removal := s.planner.Removal(s.state.Get(record.Mark), within)
	if err := s.planner.Err(); err != nil {
		return s.stop.Err() == nil && s.diagnose(failure("delete", record.Address, nil, err))
	}
	if removal.Listed && s.planner.Whole(record) && !s.diagnose(s.plan.Check(removal.Change, nil)...) ||
		!s.pass(ir.Span{}, runtime.Hook{Address: record.Address, Name: removal.Before}) {
		return false
	}
	s.begin()
	if record.Stack != nil {
		s.state.Edit(record.Mark, func(record *state.Record) { record.On(state.Delete) })
		if !s.within(timeoutOf(record.Type, record.Properties.Value), record.Address, func() bool { return s.sweep(record.Mark, removal) }) {
			return false
		}
	} else if !s.removeResource(removal) {
		return false
	}
	if removal.Listed {
		s.changed(removal.Change)
	}
	if !s.pass(ir.Span{}, runtime.Hook{Address: record.Address, Name: removal.After}) {
		return false
	}
	s.state.Drop(record.Mark)
	return true
}

func (s sweeper) removeResource(removal *planner.Removal) bool {
	record, t := removal.Record, &task{run: s.run, change: removal.Change, quiet: true}
	// What was not in service goes as a part of the action that took its place.
	if record.Life != state.Retired && removal.KeptBy != record.Address && (removal.Listed || s.planner.Whole(record)) {
		t = s.start(removal.Change, s.claims.get(record.Address).node)
	}
	var err error
	if !removal.Forgets {
		if err = t.erase(record, state.Delete); err == nil && !record.Life.Made() && !record.Life.Ending() {
			err = t.erase(record, state.Delete) // the create may have landed after the first look
		}
	}
	t.end(record.Mark, err)
	return err == nil
}
