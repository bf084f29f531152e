package heat

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"

	"github.com/hotc-project/hotc/internal/fields"
	"github.com/hotc-project/hotc/internal/parallel"
	"github.com/hotc-project/hotc/internal/schemas"
	"github.com/hotc-project/hotc/internal/types"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime/internal/cloud"
	"github.com/hotc-project/hotc/runtime/internal/objects"
	"github.com/hotc-project/hotc/runtime/internal/software"
	"github.com/hotc-project/hotc/runtime/internal/state"
	"github.com/hotc-project/hotc/runtime/internal/takeover"
)

// A stock Heat does not abandon a stack. It lets go of a resource only by deleting it under
// the policy Retain, which only an update can set. An update with the stack's own templates
// would not do: it computes every value anew, runs each deployment again, and makes the
// members of a group afresh from a definition that has no place for a policy.
//
// So each stack, from the innermost out, gets a last template and is then deleted. That
// template has the stack's own objects alone, retained, with the very properties that Heat
// has stored, so that nothing differs. What it leaves out Heat deletes: the nested stacks,
// which are gone by then, and what exists only in Heat, such as passwords and the users of handles.

// releaseNotice is the description of a last template. It stays through the delete, and tells a later run that the delete is safe.
const releaseNotice = "hotc is taking this stack over. Run `hotc apply --from-heat` again to finish that."

// lastUpdate returns the request that gives a stack its last template. The rows are those
// that it retains, and held is the template that it has.
func lastUpdate(rows []*row, held ir.Value) ir.Value {
	definitions, values := fields.Map{}, fields.Map{}
	for _, r := range rows {
		name, given := r.address.Name(), r.given
		if idle := types.Of(r.typeName).Heat.Idle; idle != nil {
			given = idle(given)
		}
		written := held.Get(dialectOf(held).resources, name)
		// The values go in a parameter, since in a template a map may pass for a function.
		properties := fields.Map{}
		for _, key := range given.Keys() {
			properties[key] = fields.Wrap("get_param", fields.Strings("held", name, key))
		}
		values[name] = given
		definitions[name] = fields.Map{
			"type": ir.String(r.typeName), "deletion_policy": ir.String(state.Retain), "properties": properties.Value(),
			"description": ir.String(cmp.Or(written.Get("description").Text(), written.Get("Description").Text())), // the default of the property of that name
		}.Value()
	}
	template := fields.Map{
		"heat_template_version": ir.String("2013-05-23"), "description": ir.String(releaseNotice), "resources": definitions.Value(),
		"parameters": fields.Map{"type": ir.String("json"), "hidden": ir.Bool(true)}.In("held"),
	}
	environment := fields.Map{
		"parameters":        values.In("held"),
		"resource_registry": put(ir.Null(), ir.String("replace"), "resources", "*", "restricted_actions"),
	}
	return fields.Map{"template": template.Value(), "environment": environment.Value(), "disable_rollback": ir.Bool(true), "converge": ir.Bool(false)}.Value()
}

// retains reports whether a last template has a resource. Heat never deletes an external one.
func retains(r *row, virtual takeover.Virtual) bool {
	return !r.isStack() && !r.External && !virtual(r.Type)
}

// previewRelease has Heat preview each last update. Heat refuses that where, say, a server's image has been deleted.
// The changes that Heat lists are of no use: its preview takes a deprecated property for a replacement.
func (a *takeoverReader) previewRelease(ctx context.Context, redactor *redactor) error {
	var holders []stackID
	retained := map[stackID][]*row{}
	for _, r := range a.tree {
		if retains(r, a.request.Virtual) {
			if retained[r.holder] == nil {
				holders = append(holders, r.holder)
			}
			retained[r.holder] = append(retained[r.holder], r)
		}
	}
	refusals := make([]error, len(holders))
	err := parallel.Each(parallelReads, holders, func(i int, holder stackID) error {
		_, err := a.api.Do(ctx, pythonRequest(http.MethodPut, holder.path()+"/preview", lastUpdate(retained[holder], ir.Null())))
		if cloud.HasStatus(err, http.StatusBadRequest, http.StatusForbidden, http.StatusNotFound, http.StatusRequestEntityTooLarge) {
			refusals[i], err = err, nil
		}
		return err
	})
	const help = "Heat keeps a resource only after an update that tells it to: mend the cause; for an image, a flavor or a key pair that is gone, make one of that name until the stack is taken over"
	for i, holder := range holders {
		at := a.addresses[holder.id]
		if refusals[i] != nil {
			a.addFault(locate(a.graph, at, refusals[i].Error()), help, "Heat refuses to update %q: %s", cmp.Or(string(at), a.name), redactor.mask(refusals[i].Error()))
		}
	}
	return err
}

// refuseIfLeaving bars the heat backend from a stack whose takeover has begun. An update would make again what
// Heat has let go of, and a delete would take the rest. Of the nested stacks it reads only those
// that are empty or have changed since the root last did, as one does that has its last template.
func (w *world) refuseIfLeaving(ctx context.Context) error {
	latest, filled := map[string]string{}, map[string]bool{}
	for _, e := range w.history {
		latest[e.in.id] = max(latest[e.in.id], e.time)
	}
	for _, r := range w.resources {
		filled[r.holder.id] = true
	}
	suspects := slices.DeleteFunc(w.sorted(), func(r *resource) bool {
		return !r.isStack() || filled[r.nested.id] && latest[r.nested.id] <= latest[w.id]
	})
	templates := make([]ir.Value, len(suspects))
	err := parallel.Each(parallelReads, suspects, func(i int, r *resource) (err error) {
		templates[i], err = w.api.Get(ctx, r.nested.path()+"/template")
		return cloud.Ignore(err, http.StatusNotFound)
	})
	if isLastTemplate(w.template) || slices.ContainsFunc(templates, isLastTemplate) {
		d := ir.Errorf(takeover.Rule, ir.Span{}, "stack %q is being taken over from Heat, which has let go of a part of it", w.name)
		d.Effect = "an update in Heat would make that part again, and a delete would take the rest"
		w.faults = append(w.faults, d.Helpf("run this with --backend openstack, and with the takeover's --state-dir if it had one; that finishes the takeover first"))
	}
	return err
}

func isLastTemplate(template ir.Value) bool {
	return template.Get("description").Text() == releaseNotice
}

// A release is one try at having Heat let go.
type release struct {
	*backend

	virtual takeover.Virtual
	rows    map[string][]*row // by the id of their stack
}

func (b source) LetGo(ctx context.Context, have *state.State, virtual takeover.Virtual, commit func() error) error {
	root := have.Get(state.Root)
	s := &stack{backend: b.backend, stackID: stackID{root.Name, root.ID}, catalog: schemas.For(nil), addresses: map[string]ir.Address{root.ID: ""}}
	rel := &release{backend: b.backend, virtual: virtual, rows: map[string][]*row{}}
	gone, err := s.settle(ctx)
	if err == nil && !gone {
		err = rel.read(ctx, s, have)
	}
	if err == nil {
		err = commit()
	}
	if err == nil {
		err = rel.letGo(ctx, s.stackID, root.Name)
	}
	if err != nil {
		return err
	}
	return parallel.Each(parallelReads, have.All(), func(_ int, record *state.Record) error { return rel.tidy(ctx, record, have) })
}

// read finds what Heat still has, all of which the state must know.
func (rel *release) read(ctx context.Context, s *stack, have *state.State) error {
	if err := s.readAll(ctx); err != nil {
		return err
	}
	known, ids := map[ir.Address]*state.Record{}, have.Get(state.Root).Stack.Heat
	for _, record := range have.All() {
		known[record.Address] = record
	}
	var retained []*row
	for _, r := range slices.DeleteFunc((&records{stack: s}).findRows(), func(r *row) bool { return r.unlisted }) {
		if r.Record = known[r.address]; r.Record == nil || ids[r.Mark] != r.id && !rel.virtual(r.Type) {
			return fmt.Errorf("%q is not the resource that was there when the stack was read, so it has been updated in Heat since; to read it anew, delete hotc's state of it", r.address)
		}
		if rel.rows[r.holder.id] = append(rel.rows[r.holder.id], r); retains(r, rel.virtual) {
			retained = append(retained, r)
		}
	}
	return s.readGiven(ctx, retained)
}

// settle waits until a stack has no operation under way, and reads its template. It reports whether the stack is deleted.
func (s *stack) settle(ctx context.Context) (gone bool, err error) {
	err = s.await(ctx, noTimeout, func() bool { return !s.running() })
	if gone = s.status() == "DELETE_COMPLETE"; err == nil && !gone {
		s.template, err = s.api.Get(ctx, s.path()+"/template")
	}
	if cloud.HasStatus(err, http.StatusNotFound) { // its row has been purged
		return true, nil
	}
	return gone, err
}

// letGo ends a stack after those in it.
func (rel *release) letGo(ctx context.Context, id stackID, label string) error {
	s := &stack{backend: rel.backend, stackID: id}
	gone, err := s.settle(ctx)
	if gone || err != nil {
		return err
	}
	isLast := func() bool { return isLastTemplate(s.template) }
	failed := func() error {
		return fmt.Errorf("%q is %s: %s", label, s.status(), s.body.Get("stack_status_reason").Text())
	}
	if !isDeleting(s.status()) && (!isLast() || s.status() != "UPDATE_COMPLETE") {
		if err := rel.retain(ctx, s); err != nil {
			return err
		}
	}
	if !isLast() || s.status() != "UPDATE_COMPLETE" && s.status() != "DELETE_FAILED" {
		return failed()
	}
	if err := cloud.Ignore(s.delete(ctx), http.StatusNotFound); err != nil {
		return err
	}
	if gone, err = s.settle(ctx); !gone && err == nil {
		return failed()
	}
	return err
}

// retain ends the stacks in a stack, and has Heat update it with its last template.
func (rel *release) retain(ctx context.Context, s *stack) error {
	rows := rel.rows[s.id]
	nested := slices.DeleteFunc(slices.Clone(rows), func(r *row) bool { return !r.isStack() })
	if err := parallel.Each(parallelReads, nested, func(_ int, r *row) error { return rel.letGo(ctx, r.nested, string(r.address)) }); err != nil {
		return err
	}
	rows = slices.DeleteFunc(slices.Clone(rows), func(r *row) bool { return !retains(r, rel.virtual) })
	for _, r := range rows {
		if r.given.IsNull() {
			return fmt.Errorf("the events that tell the properties of %q are purged; `openstack stack check` has them logged again", r.address)
		}
	}
	if err := s.markAllHealthy(ctx, rows); err != nil {
		return err
	}
	if err := s.update(ctx, http.MethodPut, lastUpdate(rows, s.template)); err != nil {
		return err
	}
	_, err := s.settle(ctx)
	return err
}

// markAllHealthy has Heat take for sound the resources whose last update has failed, which it would replace.
func (s *stack) markAllHealthy(ctx context.Context, rows []*row) error {
	if isComplete(s.status()) {
		return nil
	}
	listed, err := s.api.List(ctx, s.path()+"/resources", "resources")
	statuses := map[string]string{}
	for _, v := range listed {
		statuses[v.Get("resource_name").Text()] = v.Get("resource_status").Text()
	}
	for _, r := range rows {
		if err == nil && isFailed(statuses[r.address.Name()]) {
			err = s.markHealthy(ctx, r.resource)
		}
	}
	return err
}

// tidy deletes what Heat keeps for a retained deployment, which holds its inputs and
// outputs: its row, the config derived for it, and its stack's container of signals.
func (rel *release) tidy(ctx context.Context, record *state.Record, have *state.State) error {
	id := have.Get(state.Root).Stack.Heat[record.Mark]
	if !software.IsDeployment(record.Type) || record.External || id == "" {
		return nil
	}
	if rel.cloud.Has(cloud.ObjectStore) {
		defer rel.cloud.Turn("signals")()
		err := objects.RemoveContainer(ctx, rel.cloud.Service(cloud.ObjectStore), have.Get(record.Parent).ID, func(int) error { return nil })
		if err = cloud.Ignore(err, http.StatusNotFound); err != nil {
			return err
		}
	}
	if err := rel.api.Delete(ctx, cloud.Path("software_deployments", id)); err != nil {
		return err
	}
	return rel.api.Delete(ctx, cloud.Path("software_configs", software.LastJob(record.Data.Value)))
}
