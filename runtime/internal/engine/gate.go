package engine

import (
	"slices"

	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime"
	"github.com/hotc-project/hotc/runtime/internal/state"
)

const (
	preCreate  = "pre-create"
	postCreate = "post-create"
	preUpdate  = "pre-update"
	postUpdate = "post-update"
	preDelete  = "pre-delete"
	postDelete = "post-delete"
)

// allowed reports whether a step may be taken now. A preview says what stands in
// the way and goes on, so that it shows the whole change.
func (r *run) allowed(s *step) bool {
	n := s.node
	if s.Action == runtime.Replace {
		s.Retained = isRetained(s.have)
	}
	if s.Action == runtime.Replace || s.discard {
		s.DeleteAction = r.landlord(s.have) != "" || s.have != nil && r.landlord(r.state.Get(s.have.Replaces)) != ""
	}
	ok := r.permitted(s.Change, n.Resource.NameSpan, n.RestrictedActions)
	// A step that an earlier run began has passed its hooks.
	begun := s.have != nil && s.have.Stack == nil && (!s.have.Created || !s.have.Unfinished.IsNull())
	if ok && !begun {
		if s.Action != runtime.Create {
			ok = r.pass(n.Address, n.Resource.NameSpan, hookIn(n.Hooks, preUpdate))
		}
		if s.Action != runtime.Update {
			ok = r.pass(n.Address, n.Resource.NameSpan, hookIn(n.Hooks, preCreate)) && ok
		}
		if s.Action == runtime.Replace && !s.discard && r.inUse(s.have, n) && handsOver(s.have, n) {
			ok = r.mayEvacuate(n, r.tenants()[s.have.ID]) && ok
		}
	}
	return ok || r.preview
}

// permitted checks a change against --forbid and restricted_actions.
func (r *run) permitted(c runtime.Change, span ir.Span, restricted []string) bool {
	if slices.Contains(r.forbid, c.Action) && r.claims.spareAround(c.Address) == "" {
		return r.diagnose(Forbidden(c, span))
	}
	by := ir.Address("")
	if slices.Contains(restricted, string(c.Action)) {
		by = c.Address
	}
	for outer := c.Address.Parent(); outer != ""; outer = outer.Parent() {
		if _, frozen := r.claims.frozen.Load(outer); frozen {
			by = outer
		}
	}
	if by == "" {
		return true
	}
	d := Restricted(c, span, by)
	if c.Possible {
		d = d.AtMost(ir.Warning)
	}
	return r.diagnose(d)
}

// hookIn returns the hook if it is in the list, and otherwise "".
func hookIn(hooks []string, hook string) string {
	if slices.Contains(hooks, hook) {
		return hook
	}
	return ""
}

// pass reports whether the run may go past a hook, which may be "" for none.
func (r *run) pass(address ir.Address, span ir.Span, name string) bool {
	hook := runtime.Hook{Address: address, Name: name}
	if name == "" || slices.ContainsFunc(r.controls.Clear, func(h runtime.Hook) bool { return h.Clears(hook) }) {
		return true
	}
	r.report.add(func() { r.report.hooks = append(r.report.hooks, hook) })
	return r.preview || r.diagnose(ir.Errorf("hook", span, "%q waits at its %s hook", address, name).
		Helpf("do what the hook is there for, then run again and clear it"))
}

// passPause is pass for the hook that follows an action, in this run or an earlier one.
func (r *run) passPause(n *ir.Node, mark string) bool {
	paused := r.state.Get(mark).Paused
	if paused == "" {
		return true
	}
	if !r.pass(n.Address, n.Resource.NameSpan, hookIn(n.Hooks, paused)) {
		return false
	}
	r.state.Edit(mark, func(record *state.Record) { record.Paused = "" })
	return true
}
