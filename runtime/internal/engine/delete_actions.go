package engine

import (
	"cmp"
	"slices"

	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime"
	"github.com/hotc-project/hotc/runtime/internal/contract"
	"github.com/hotc-project/hotc/runtime/internal/planner"
	"github.com/hotc-project/hotc/runtime/internal/state"
)

// A deployment's DELETE action needs its server to be up and on the network. The
// sweep sees to that, since it deletes a deployment before its server. This file
// is for when a server is cut off earlier: to be replaced, or as a temporary one.

// actionServer returns the id of the server on which a record's deletion runs an action, or "".
func (v *inventory) actionServer(record *state.Record) string {
	if record == nil || record.Stack != nil || record.External || record.DeletionPolicy == state.Retain {
		return ""
	}
	if actor, ok := providerAs[contract.DeleteActor](v, record.Type); ok {
		return actor.ActionServer(v.resource(record, readOnly{}))
	}
	return ""
}

// deleteActors lists, by server, the marks of the records that have an action to run there.
func (v *inventory) deleteActors() map[string][]string {
	all := map[string][]string{}
	for _, record := range resourcesOf(v.state) {
		if id := v.actionServer(record); id != "" {
			all[id] = append(all[id], record.Mark)
		}
	}
	return all
}

// mayCutOff passes the pre-delete hooks of a resource, and of those that have actions to run on it.
func (r *run) mayCutOff(n *ir.Node, actors []string) bool {
	ok := r.pass(n.Resource.NameSpan, runtime.Hook{Address: n.Address, Name: planner.HookIn(n.Hooks, planner.PreDelete)})
	for _, mark := range actors {
		if actor := r.state.Get(mark); actor != nil {
			ok = r.pass(ir.Span{}, runtime.Hook{Address: actor.Address, Name: planner.HookIn(actor.Hooks, planner.PreDelete)}) && ok
		}
	}
	return ok
}

// runDeleteActions runs each action before those of the resources that it requires.
// It shows a failure itself, at the deployment or else at the server.
func (r *run) runDeleteActions(server *ir.Node, actors []string) error {
	for _, mark := range slices.Backward(r.inOrderOfCreation(actors)) {
		record := r.state.Get(mark)
		if r.actionServer(record) == "" {
			continue
		}
		actor, _ := providerAs[contract.DeleteActor](r.inventory, record.Type)
		t := r.start(runtime.Change{Address: record.Address, Type: record.Type, Action: runtime.Delete}, cmp.Or(r.claims.get(record.Address).node, server))
		err := t.call(record, actor.RunDeleteAction)
		if t.end(mark, err); err != nil {
			return errAbandoned
		}
		if record.Life == state.Ready { // an earlier try may have failed
			r.state.Edit(mark, func(record *state.Record) { record.On(state.Match) })
		}
	}
	return nil
}

// inOrderOfCreation puts each mark after those that it requires, also through
// other resources and across nested stacks.
func (v *inventory) inOrderOfCreation(marks []string) (ordered []string) {
	seen, followed, wanted := map[string]bool{}, map[[2]string]bool{}, collect.Set(marks)
	var visit func(record *state.Record)
	visit = func(record *state.Record) {
		if record == nil || !collect.IsNew(seen, record.Mark) {
			return
		}
		for within := record; within != nil; within = v.state.Get(within.Parent) {
			for _, entry := range within.Requires {
				if collect.IsNew(followed, [2]string{within.Parent, entry}) {
					for _, required := range v.state.Required(within, entry) {
						visit(required)
					}
				}
			}
		}
		for _, child := range v.state.Children(record.Mark) {
			visit(child)
		}
		if wanted[record.Mark] {
			ordered = append(ordered, record.Mark)
		}
	}
	for _, mark := range marks {
		visit(v.state.Get(mark))
	}
	return ordered
}
