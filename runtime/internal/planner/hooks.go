package planner

import (
	"cmp"
	"slices"

	"github.com/hotc-project/hotc/runtime"
	"github.com/hotc-project/hotc/runtime/internal/state"
)

// The hooks of a resource_registry.
const (
	PreCreate  = "pre-create"
	PostCreate = "post-create"
	PreUpdate  = "pre-update"
	PostUpdate = "post-update"
	PreDelete  = "pre-delete"
	PostDelete = "post-delete"
)

// HookIn returns the hook if it is in the list, and otherwise "".
func HookIn(hooks []string, hook string) string {
	if slices.Contains(hooks, hook) {
		return hook
	}
	return ""
}

// Stops reports whether a run stops at a hook, whose name may be "" for none.
func Stops(controls runtime.Controls, hook runtime.Hook) bool {
	return hook.Name != "" && !slices.ContainsFunc(controls.Clear, func(h runtime.Hook) bool { return h.Clears(hook) })
}

// SortHooks orders hooks, and drops those that repeat.
func SortHooks(hooks []runtime.Hook) []runtime.Hook {
	slices.SortFunc(hooks, func(a, b runtime.Hook) int {
		return cmp.Or(cmp.Compare(a.Address, b.Address), cmp.Compare(a.Name, b.Name))
	})
	return slices.Compact(hooks)
}

// gates returns the hooks before a step. One that an earlier run began has passed them.
func (p *Planner) gates(s *Step, holder *state.Record) (hooks []runtime.Hook) {
	n := s.Node
	if len(n.Hooks) == 0 || s.Action == runtime.Keep || holder != nil && holder.Stack == nil && (!holder.Life.Made() || !holder.Unfinished.IsNull()) {
		return nil
	}
	if s.Action != runtime.Create {
		hooks = append(hooks, runtime.Hook{Address: n.Address, Name: HookIn(n.Hooks, PreUpdate)})
	}
	if s.Action != runtime.Update {
		hooks = append(hooks, runtime.Hook{Address: n.Address, Name: HookIn(n.Hooks, PreCreate)})
	}
	return hooks
}

// Pause returns the hook that follows a step, or one of an earlier run that is not cleared yet, or "".
func (s *Step) Pause() string {
	switch {
	case s.Makes() || !s.Have.Life.Made():
		return HookIn(s.Node.Hooks, PostCreate)
	case s.Action == runtime.Update:
		return HookIn(s.Node.Hooks, PostUpdate)
	}
	return HookIn(s.Node.Hooks, s.Have.Paused)
}

func (f *forecast) expectHooks(hooks ...runtime.Hook) {
	for _, hook := range hooks {
		if Stops(f.Controls, hook) {
			f.hooks = append(f.hooks, hook)
		}
	}
}
