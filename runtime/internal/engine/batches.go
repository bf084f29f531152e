package engine

import (
	"maps"
	"slices"
	"strconv"
	"time"

	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime"
	"github.com/hotc-project/hotc/runtime/internal/builtin"
)

// batchPolicy returns the part of a group's update_policy that applies, or null.
func (s *nest) batchPolicy() ir.Value {
	n := s.Node
	resizes := func(name string) bool {
		return slices.Contains([]string{"count", "removal_policies", "removal_policies_mode", "servers"}, name)
	}
	switch {
	case n.Provider != nil:
		return ir.Null()
	case !s.record.Life.Made():
		return n.UpdatePolicy.Get("batch_create")
	case slices.ContainsFunc(s.Diff.Changed, func(name string) bool { return !resizes(name) }):
		return n.UpdatePolicy.Get("rolling_update")
	}
	return ir.Null()
}

func number(policy ir.Value, key string, fallback float64) float64 {
	if n, err := strconv.ParseFloat(policy.Get(key).PythonText(), 64); err == nil {
		return n
	}
	return fallback
}

// walkInBatches visits a group's new and temporary members, and then, as Heat
// does, the others from the last to the first.
func (s *nest) walkInBatches(f frame, nodes []*ir.Node, policy ir.Value) bool {
	r := s.run
	var fresh, old []*ir.Node
	for _, n := range nodes {
		if have := r.state.Current(f.mark, n.Address.Name()); have == nil || !f.rolling {
			fresh = append(fresh, n)
		} else {
			old = append(old, n)
		}
	}
	slices.Reverse(old)
	size := max(1, int(min(number(policy, "max_batch_size", 1), float64(len(nodes)))))
	inService := int(min(number(policy, "min_in_service", 0), float64(len(old))))
	spares := s.spares(f, min(size, len(old))+inService-len(nodes))
	batches := slices.Collect(slices.Chunk(append(fresh, spares...), size))
	batches = slices.AppendSeq(batches, slices.Chunk(old, size))
	for i, batch := range batches {
		if !r.walk(f, batch) || !(sweeper{r}).sweepReplaced(f.mark, batch) {
			return false
		}
		if i < len(batches)-1 && !s.pause(number(policy, "pause_time", 0)) {
			return false
		}
	}
	if len(spares) > 0 {
		r.claims.dropSpares(s.Address)
	}
	return true
}

// spares returns the temporary members that must be made so that a group has
// enough in service. One that is there already, and is due to go, does as well.
func (s *nest) spares(f frame, count int) (spares []*ir.Node) {
	r := s.run
	for _, n := range r.view.spares(f.stack, count) {
		if have := r.state.Current(f.mark, n.Address.Name()); have == nil || !have.Life.Made() || have.Life.Ending() {
			r.claims.spares.Store(n.Address, true)
			spares = append(spares, n)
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

// dropSpares leaves a group's temporary members to the sweep.
func (c *claims) dropSpares(group ir.Address) {
	c.mu.Lock()
	defer c.mu.Unlock()
	maps.DeleteFunc(c.byAddress, func(address ir.Address, _ claim) bool {
		spare := c.spareAround(address)
		return spare != "" && spare.Parent() == group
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
