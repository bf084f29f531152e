package engine

import (
	"maps"
	"slices"
	"strconv"
	"time"

	"github.com/hotc-project/hotc/internal/types"
	"github.com/hotc-project/hotc/internal/types/trait"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime"
	"github.com/hotc-project/hotc/runtime/internal/builtin"
	"github.com/hotc-project/hotc/runtime/internal/planner"
	"github.com/hotc-project/hotc/runtime/internal/state"
)

// batchPolicy returns the settings by which a group's members are done in batches, or null.
func (s *nest) batchPolicy() ir.Value {
	n, group := s.Node, types.Of(s.Type).Group
	switch {
	case group == nil:
		return ir.Null()
	case !s.record.Life.Made():
		return n.UpdatePolicy.Get("batch_create")
	case !s.rolls():
		return ir.Null()
	case group.Is(trait.Scaled):
		return n.Properties.Get("rolling_updates")
	}
	return n.UpdatePolicy.Get("rolling_update")
}

// rolls reports whether an update is a rolling one. After one that did not finish, the record
// still has the definition from before, so going back to that shows no change.
func (s *nest) rolls() bool {
	return s.Redefines() || s.record.Life == state.Updating && s.run.plan.Alters(s.Address)
}

func number(policy ir.Value, key string, fallback float64) float64 {
	if n, err := strconv.ParseFloat(policy.Get(key).PythonText(), 64); err == nil {
		return n
	}
	return fallback
}

// A batch is one update of a group's stack. The members that it drops go once its nodes are done.
type batch struct {
	nodes []*ir.Node
	drops []string
}

func (s *nest) walkInBatches(f frame, nodes []*ir.Node, policy ir.Value) bool {
	r := s.run
	for i, b := range s.batches(f, nodes, policy) {
		if i > 0 && !s.pause(number(policy, "pause_time", 0)) || !r.walk(f, b.nodes) {
			return false
		}
		if r.claims.dropSpares(s.Address, b.drops); !(sweeper{r}).sweepBatch(f.mark, b) {
			return false
		}
	}
	return true
}

// batches follows Heat's ResourceGroup._get_batches. Each batch makes the members that are missing, and then the
// spares that it takes to keep enough in service. What is left of its size goes to the old members, from the last to
// the first. A member that is due to go serves as a spare for as long as one is needed.
func (s *nest) batches(f frame, nodes []*ir.Node, policy ir.Value) (all []batch) {
	m, target := s.members(f, nodes), len(nodes)
	size := max(1, int(min(number(policy, "max_batch_size", 1), float64(target))))
	if types.Of(s.Type).Group.Is(trait.Scaled) {
		return m.oldestFirst(size, s.elders)
	}
	slices.Reverse(m.old)
	inService := int(min(number(policy, "min_in_service", 0), float64(target)))
	for b := (batch{drops: m.unfit}); len(m.fresh)+len(m.old)+len(m.surplus) > 0; b = (batch{}) {
		present, count := target-len(m.fresh)+len(m.surplus), min(size, len(m.fresh)+len(m.old))
		capacity := count + max(min(present, target-count), min(inService, present))
		b.nodes = take(&m.fresh, capacity-present)
		for _, spare := range s.spares(f, capacity-present-len(b.nodes), m.surplus) {
			b.nodes, m.surplus = append(b.nodes, spare), append(m.surplus, spare.Address.Name())
		}
		b.nodes = append(b.nodes, take(&m.old, count-len(b.nodes))...)
		staying := max(0, min(len(m.surplus), capacity-target))
		b.drops, m.surplus = slices.Concat(b.drops, m.surplus[staying:]), m.surplus[:staying]
		all = append(all, b)
	}
	return all
}

// take removes up to so many nodes from the front of a list, and returns them.
func take(list *[]*ir.Node, count int) []*ir.Node {
	count = max(0, min(count, len(*list)))
	front := (*list)[:count:count]
	*list = (*list)[count:]
	return front
}

// members are those of a group as its batches begin.
type members struct {
	fresh, old []*ir.Node
	surplus    []string // those in service that the group no longer has, by number
	unfit      []string // those that it no longer has, and that cannot stand in for others
}

func (s *nest) members(f frame, nodes []*ir.Node) (m members) {
	r, wanted := s.run, make(map[string]bool, len(nodes))
	if !s.record.Life.Made() {
		return members{fresh: nodes}
	}
	for _, n := range nodes {
		if wanted[n.Address.Name()] = true; r.state.Current(f.mark, n.Address.Name()) == nil {
			m.fresh = append(m.fresh, n)
		} else {
			m.old = append(m.old, n)
		}
	}
	for _, have := range r.state.Children(f.mark) {
		name := have.Address.Name()
		_, removed := slices.BinarySearch(s.child.Removed(), name)
		switch {
		case wanted[name] || have.Superseded():
		case removed || len(m.fresh) > 0:
			m.unfit = append(m.unfit, name)
		case have.Life.Made() && !have.Life.Ending(): // any other may be made again as a spare, and is swept last
			m.surplus = append(m.surplus, name)
		}
	}
	slices.SortFunc(m.surplus, planner.ByNumber)
	return m
}

// oldestFirst is the order of a scaling group, which grows only afterwards. It needs no spares, since the plan
// has the oldest members replaced where Heat would add some and then drop those.
func (m members) oldestFirst(size int, elders []*state.Record) (all []batch) {
	place := make(map[ir.Address]int, len(elders))
	for i, elder := range elders {
		place[elder.Address] = i
	}
	slices.SortStableFunc(m.old, func(a, b *ir.Node) int { return place[a.Address] - place[b.Address] })
	for nodes := range slices.Chunk(m.old, size) {
		all = append(all, batch{nodes: nodes})
	}
	return append(all, batch{nodes: m.fresh})
}

// spares returns so many temporary members, with other names than those that are present.
func (s *nest) spares(f frame, count int, present []string) (spares []*ir.Node) {
	r := s.run
	for len(spares) < count {
		next := r.view.spares(f.stack, 1)
		if next == nil { // as in a group of deployments
			break
		}
		if !slices.Contains(present, next[0].Address.Name()) {
			r.claims.spares.Store(next[0].Address, true)
			spares = append(spares, next[0])
		}
	}
	return spares
}

// spareAround returns the temporary member that is or holds the address, or "".
func (c *claims) spareAround(address ir.Address) ir.Address {
	for ; address != ""; address = address.Parent() {
		if _, is := c.spares.Load(address); is {
			break
		}
	}
	return address
}

// dropSpares leaves those of a group's temporary members that have these names to the sweep.
func (c *claims) dropSpares(group ir.Address, names []string) {
	going := map[ir.Address]bool{}
	for _, name := range names {
		if _, is := c.spares.Load(group.Child(name)); is {
			going[group.Child(name)] = true
		}
	}
	if len(going) == 0 {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	maps.DeleteFunc(c.byAddress, func(address ir.Address, _ claim) bool {
		for address != "" && !going[address] {
			address = address.Parent()
		}
		return address != ""
	})
}

func (s *nest) pause(seconds float64) bool {
	r, group := s.run, s.Node
	if seconds <= 0 || r.config.Instant {
		return true
	}
	t := r.start(runtime.Change{Address: group.Address, Type: group.Type, Action: runtime.Update}, group)
	t.emit(runtime.Waiting, "the pause between batches")
	select {
	case <-time.After(builtin.Seconds(seconds)):
		t.emit(runtime.Done, "")
		return true
	case <-r.stop.Done():
		t.emit(runtime.Failed, "interrupted")
		return false
	}
}
