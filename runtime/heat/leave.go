package heat

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/hotc-project/hotc/internal/bind"
	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/fields"
	heattypes "github.com/hotc-project/hotc/internal/types/heat"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime/internal/software"
	"github.com/hotc-project/hotc/runtime/internal/state"
)

// Heat clears each nested stack out as it ends. So a server that is replaced in one is gone before
// the deployments outside it move, and Heat skips their DELETE actions. Those deployments are
// therefore taken out first, by an update of the stack that holds them.

// A departure is the deployments of one stack whose server is replaced in another.
type departure struct {
	holder stackID
	server string
}

func hasDeleteAction(have *state.Record) bool {
	return software.IsDeployment(have.Type) && heattypes.ListsAction(have.Properties.Value, "DELETE")
}

// HasDeleteAction reports whether deleting a deployment has its server run an action.
func (w *world) HasDeleteAction(have *state.Record) bool {
	return hasDeleteAction(have) && (w.serverGoneBefore(have) == nil || len(w.leavingWith(w.rows[have.Mark])) > 0)
}

func (w *world) serverGoneBefore(deployment *state.Record) *state.Record {
	server := w.have.Find(deployment.Properties.Get("server").Text())
	if server == nil || server.Address.Parent().Contains(deployment.Address) {
		return nil
	}
	if s := w.decided(server.Address); s == nil || s.Old == nil {
		return nil
	}
	return server
}

// leavingWith returns the deployments to take out for the DELETE action of one, or none if that cannot be
// done. The others of its server go too where they can, so that they run again if the template goes back.
func (w *world) leavingWith(r *row) []*row {
	server := w.serverGoneBefore(r.Record)
	if w.decided(server.Address).Possible || r.unlisted || r.inFormer || w.hooksMeet(r, server) {
		return nil
	}
	key := departure{r.holder, server.ID}
	if w.departures == nil {
		w.departures = w.findDepartures()
	}
	// An update of a stack that has failed would do all that is left of that one.
	if outer := w.graph.Node(r.address.Parent()); (outer == nil || !outer.IsLibrary()) && !isComplete(cmp.Or(w.statuses[r.holder.id], w.status())) {
		return nil
	}
	return collect.Cached(&w.leavers, key, func() []*row {
		all := w.departures[key]
		acting := collect.Where(all, func(r *row) bool { return hasDeleteAction(r.Record) })
		template := w.heldTemplate(r.holder)
		readers := collect.Cached(&w.readers, r.holder, func() map[string][]string { return readersIn(template) })
		for _, rows := range [][]*row{all, acting} {
			if canLeave(rows, readers) {
				return rows
			}
		}
		return nil
	})
}

// canLeave reports whether no resource that stays reads one of the rows.
func canLeave(rows []*row, readers map[string][]string) bool {
	gone := namesOf(rows)
	stays := func(reader string) bool { return !gone[reader] }
	return !slices.ContainsFunc(rows, func(r *row) bool { return slices.ContainsFunc(readers[r.address.Name()], stays) })
}

func namesOf(rows []*row) map[string]bool {
	return collect.Set(collect.Map(rows, func(r *row) string { return r.address.Name() }))
}

// readersIn returns, for each word in a template's resources, those that have it other than in their depends_on.
func readersIn(template ir.Value) map[string][]string {
	d, readers := dialectOf(template), map[string][]string{}
	for _, e := range template.Get(d.resources).Entries() {
		for word := range e.Value.Without(d.dependsOn).Scalars() {
			readers[word.Text()] = append(readers[word.Text()], e.Key)
		}
	}
	return readers
}

// hooksMeet reports whether a hook could hold up the update that takes a deployment out, or is meant to come before it.
func (w *world) hooksMeet(deployment *row, server *state.Record) bool {
	return slices.ContainsFunc(w.environment.Get("resource_registry", "resources").Entries(), func(e ir.Entry) bool {
		return bind.HasKey(e.Value, "hooks") && (deployment.address.Parent() == "" ||
			bind.Matches(e.Key, outermost(deployment.address).Name()) || bind.Matches(e.Key, outermost(server.Address).Name()))
	})
}

// outermost returns the resource of the root template that an address is in.
func outermost(address ir.Address) ir.Address {
	for address.Parent() != "" {
		address = address.Parent()
	}
	return address
}

func (w *world) findDepartures() map[departure][]*row {
	found := map[departure][]*row{}
	for _, mark := range slices.Sorted(maps.Keys(w.rows)) {
		if r := w.rows[mark]; software.IsDeployment(r.Type) && !r.unlisted && !r.inFormer {
			key := departure{r.holder, r.Properties.Get("server").Text()}
			found[key] = append(found[key], r)
		}
	}
	return found
}

func (w *world) heldTemplate(holder stackID) ir.Value {
	if _, read := w.held[holder]; !read {
		template, err := w.api.Get(w.ctx, holder.path()+"/template")
		w.held[holder], w.err = template, cmp.Or(w.err, err)
	}
	return w.held[holder]
}

// without takes resources that no other reads out of a template, with the outputs that name them.
// If others depend on one it leaves an idle resource, since an edit of theirs would update them.
func without(template ir.Value, rows []*row) ir.Value {
	d, gone := dialectOf(template), namesOf(rows)
	namesOne := func(v ir.Value) bool {
		return slices.ContainsFunc(slices.Collect(v.Scalars()), func(word ir.Value) bool { return gone[word.Text()] })
	}
	outputs := slices.DeleteFunc(slices.Clone(template.Get(d.outputs).Entries()), func(e ir.Entry) bool { return namesOne(e.Value) })
	resources := slices.DeleteFunc(slices.Clone(template.Get(d.resources).Entries()), func(e ir.Entry) bool { return gone[e.Key] })
	awaited := map[string]bool{}
	for _, e := range resources {
		for name := range e.Value.Get(d.dependsOn).Scalars() {
			awaited[name.Text()] = true
		}
	}
	for _, name := range slices.Sorted(maps.Keys(gone)) {
		if awaited[name] {
			resources = append(resources, ir.Entry{Key: name, Value: fields.Wrap(d.kind, ir.String(heattypes.None))})
		}
	}
	return template.With(d.resources, ir.Map(resources...)).With(d.outputs, ir.Map(outputs...))
}

// leaveFirst arranges for a deployment's DELETE action to run while its server is there. Where it cannot,
// what the action was to save would go with the server.
func (c *heatPlan) leaveFirst(r *row, server *state.Record) {
	if rows := c.leavingWith(r); len(rows) > 0 {
		if key := (departure{r.holder, server.ID}); !c.arranged[key] {
			collect.Put(&c.arranged, key, true)
			c.leaving[r.holder] = append(c.leaving[r.holder], rows...)
		}
		return
	}
	at := spanOf(c.graph, outermost(r.address)) // the deployment may be the library's
	if c.decided(server.Address).Possible {
		c.Lose(server.Address, at, fmt.Sprintf("if it is to be replaced, say so with --replace %s, and the action runs first", server.Address),
			"Heat would skip the DELETE action of %q if it turns out that %q is replaced", r.address, server.Address)
		return
	}
	c.Lose(server.Address, at, "take the deployment out in an apply of its own before the server is replaced",
		"Heat would skip the DELETE action of %q, since it deletes the replaced %q first", r.address, server.Address)
}

// leave takes the deployments out. Outer stacks come first, since an update of one fills those in it again.
func (c *heatPlan) leave(ctx context.Context, r *run) error {
	for _, rows := range slices.SortedFunc(maps.Values(c.leaving), func(a, b []*row) int { return cmp.Compare(a[0].address.Parent(), b[0].address.Parent()) }) {
		tell := func(status, text string) {
			for _, row := range rows {
				if hasDeleteAction(row.Record) {
					r.handle(ctx, row.address, event{status: status, text: text})
				}
			}
		}
		tell("DELETE_IN_PROGRESS", "")
		s, err := c.updateAlone(ctx, r, rows[0].holder, func(template ir.Value) ir.Value { return without(template, rows) })
		if err != nil {
			return err
		}
		if reason := s.body.Get("stack_status_reason").Text(); s.status() != "UPDATE_COMPLETE" {
			tell("DELETE_FAILED", reason)
			return c.failedToLeave(ctx, r, rows, reason)
		}
		tell("DELETE_COMPLETE", "")
	}
	return nil
}

func (c *heatPlan) failedToLeave(ctx context.Context, r *run, rows []*row, reason string) error {
	acting := rows[slices.IndexFunc(rows, func(r *row) bool { return hasDeleteAction(r.Record) })]
	timedOut := isTimeout(reason)
	if reason = r.redactor.show(ctx, reason); timedOut {
		reason += r.atTimeout(ctx, acting.address)
	}
	if stderr := r.stderr(ctx, acting.resource); stderr != "" {
		reason += "\nits standard error ends:\n" + stderr
	}
	return fmt.Errorf("the DELETE action of %q has failed, so its server is not replaced: %s", acting.address, reason)
}
