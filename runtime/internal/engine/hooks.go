package engine

import (
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime"
	"github.com/hotc-project/hotc/runtime/internal/planner"
	"github.com/hotc-project/hotc/runtime/internal/state"
)

// pass reports whether the run may go past the hooks. One with no name is none.
func (r *run) pass(span ir.Span, hooks ...runtime.Hook) bool {
	ok := true
	for _, hook := range hooks {
		if planner.Stops(r.controls, hook) {
			r.add(func() { r.hooks = append(r.hooks, hook) })
			ok = r.diagnose(ir.Errorf(ruleHook, span, "%q waits at its %s hook", hook.Address, hook.Name).
				Helpf("do what the hook is there for, then run again and clear it"))
		}
	}
	return ok
}

// passPause is pass for the hook that follows an action, in this run or an earlier one.
func (r *run) passPause(n *ir.Node, mark string) bool {
	paused := r.state.Get(mark).Paused
	if paused == "" {
		return true
	}
	if !r.pass(n.Resource.NameSpan, runtime.Hook{Address: n.Address, Name: planner.HookIn(n.Hooks, paused)}) {
		return false
	}
	r.state.Edit(mark, func(record *state.Record) { record.Paused = "" })
	return true
}
