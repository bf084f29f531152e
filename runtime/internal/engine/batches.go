package engine

import (
	"slices"
	"strconv"
	"time"

	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime"
	"github.com/hotc-project/hotc/runtime/internal/builtin"
	"github.com/hotc-project/hotc/runtime/internal/state"
)

// batchPolicy returns the part of a group's update_policy that applies, or null.
func batchPolicy(n *ir.Node, record *state.Record, changed []string) ir.Value {
	resizes := func(name string) bool {
		return slices.Contains([]string{"count", "removal_policies", "removal_policies_mode", "servers"}, name)
	}
	switch {
	case n.Provider != nil:
		return ir.Null()
	case !record.Created:
		return n.UpdatePolicy.Get("batch_create")
	case slices.ContainsFunc(changed, func(name string) bool { return !resizes(name) }):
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

// walkInBatches visits a group's new members, and then, as Heat does, the others
// from the last to the first.
func (r *run) walkInBatches(f frame, group *ir.Node, nodes []*ir.Node, policy ir.Value) bool {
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
	spare := len(nodes) - int(min(number(policy, "min_in_service", 0), float64(len(nodes))))
	if spare == 0 && len(old) > 0 {
		r.diagnose(ir.Warningf("rolling-update", group.Resource.UpdatePolicy.Place(),
			"%q has no member to spare above min_in_service, so one at a time is out of service while it is updated in place", group.Address).
			Helpf("raise count for the update; hotc adds no temporary members, as Heat does"))
	}
	batches := slices.Collect(slices.Chunk(fresh, size))
	batches = slices.AppendSeq(batches, slices.Chunk(old, max(1, min(size, spare))))
	for i, batch := range batches {
		if !r.walk(f, batch) || !r.sweepReplaced(batch) {
			return false
		}
		if i < len(batches)-1 && !r.pause(group, number(policy, "pause_time", 0)) {
			return false
		}
	}
	return true
}

func (r *run) pause(group *ir.Node, seconds float64) bool {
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
