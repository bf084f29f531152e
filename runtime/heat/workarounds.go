package heat

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/hotc-project/hotc/internal/bind"
	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/fields"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime"
	"github.com/hotc-project/hotc/runtime/internal/cloud"
	"github.com/hotc-project/hotc/runtime/internal/planner"
	"github.com/hotc-project/hotc/runtime/internal/state"
)

// Each workaround leaves the stack in a state that the next plan reads rightly, so a run may be killed at any point.

// The reasons with which hotc marks a resource unhealthy, and by which a later run knows its marks.
const (
	markedForRenewal = "hotc: to be made again, since the update of its group deletes it"
	markedOnRequest  = "hotc: to be made again, since --replace asks for it"
	markedForKeeping = "hotc: to be kept, since the cloud has it whole"
)

// isMarkedByHotc reports whether hotc has marked a resource to be made again. The plan then decides anew whether it is.
func (r *row) isMarkedByHotc() bool {
	return r.status == "CHECK_FAILED" && (r.reason == markedForRenewal || r.reason == markedOnRequest)
}

// setPolicyFirst arranges for an update that changes nothing but a deletion policy.
// Heat deletes a resource under the policy that it had, and also where another
// resource has come to stand for the same object.
func (c *heatPlan) setPolicyFirst(removal *planner.Removal, r *row) {
	policy, lost := policyFor(removal), "since its deletion_policy is not in force yet"
	if removal.KeptBy != "" {
		lost = fmt.Sprintf("though %q stands for the same object", removal.KeptBy)
	}
	refuse := func(help string) {
		c.refuse(r.address, help, "Heat would delete what %q has in the cloud, %s", r.address, lost)
	}
	registry := c.environment.Get("resource_registry", "resources").PythonJSON()
	switch {
	case isDeleting(r.status):
		refuse("its delete has begun, and Heat cannot let go of it any more: copy out what it holds, apply without it, and then put it back")
	case r.unlisted || !isComplete(r.status) || !isComplete(cmp.Or(c.statuses[r.holder.id], c.status())),
		strings.Contains(registry, planner.PreUpdate), strings.Contains(registry, planner.PostUpdate):
		refuse(fmt.Sprintf("first apply %q as it was, with deletion_policy: %s, and then this change", r.address, policy))
	default:
		c.policies[r.holder] = append(c.policies[r.holder], removal)
	}
}

// forceUpdate arranges for a resource whose delete was refused to be updated. If nothing
// differs, Heat takes the delete for complete, and forgets what the cloud still has.
func (c *heatPlan) forceUpdate(n *ir.Node) {
	if n.Stack.Module != nil { // a delete that was refused was not under Retain, so that is a difference
		c.editFirst(n, func(definition ir.Value, d dialect) ir.Value {
			return definition.With(d.policy, ir.String(state.Retain))
		})
		return
	}
	// A member has no policy, but it has metadata.
	group, key := n.Stack.Parent, bind.MemberKey(n.Stack.Parent.Type)
	if written := group.Resource.Properties.Get(key); group.Stack.Module == nil || written == nil || written.IsComputed() || written.Get("metadata").IsComputed() {
		c.refuse(n.Address, "add a key to the metadata of the group's members in this apply", "Heat would forget %q, whose delete was refused, unless its definition changes", n.Address)
		return
	}
	c.editFirst(group, func(definition ir.Value, d dialect) ir.Value {
		return put(definition, c.stamp(), d.properties, key, "metadata", noteKey)
	})
}

// forceMetadata arranges for Heat to store metadata that is new only by what it reads of
// other resources. Heat reads those afresh for the old template too, and so sees no change.
func (c *heatPlan) forceMetadata(n *ir.Node) {
	computed := n.Resource.Metadata.IsComputed()
	if n.Stack.Module == nil || computed && !c.canMerge(n.Stack.Module) {
		return // a member's values are written out, and so compared rightly
	}
	c.editFirst(n, func(definition ir.Value, d dialect) ir.Value {
		if computed {
			return definition.With(d.metadata, fields.Wrap("map_merge", ir.List(definition.Get(d.metadata), fields.Wrap(noteKey, c.stamp()))))
		}
		return put(definition, c.stamp(), d.metadata, noteKey)
	})
}

func (c *heatPlan) canMerge(m *ir.Module) bool { return bind.Version(m).Functions["map_merge"] != "" }

// stamp returns a value that no earlier run has sent.
func (c *heatPlan) stamp() ir.Value { return ir.String(c.updated().String()) }

// editFirst changes a node's definition in a bundle that is sent before the job's own.
func (c *heatPlan) editFirst(n *ir.Node, edit func(definition ir.Value, d dialect) ir.Value) {
	if !c.forced[n.Resource] {
		c.forced[n.Resource] = true
		c.alterFirst(n, edit)
	}
}

// alterFirst is editFirst for an edit that comes on top of any other.
func (c *heatPlan) alterFirst(n *ir.Node, edit func(definition ir.Value, d dialect) ir.Value) {
	if c.first == nil {
		first := *c.bundle
		first.Files = maps.Clone(first.Files)
		c.first = &first
	}
	in := func(template ir.Value) ir.Value {
		d := dialectOf(template)
		return put(template, edit(template.Get(d.resources, n.Address.Name()), d), d.resources, n.Address.Name())
	}
	if m := n.Stack.Module; m == c.Program.Root {
		c.first.Template = in(c.first.Template)
	} else if name := c.bundle.Names[m.File.Name()]; name != "" {
		template, _ := ir.ParseJSON(c.first.Files[name]) // as the bundle wrote it
		c.first.Files[name] = in(template).PythonJSON()
	}
}

// prepare applies the workarounds.
func (c *heatPlan) prepare(ctx context.Context, clock *clock, r *run) error {
	if len(c.policies)+len(c.marks)+len(c.yielded)+len(c.leaving) == 0 {
		return nil
	}
	ctx, cancel := clock.bound(ctx)
	defer cancel()
	err := c.applyWorkarounds(ctx, r)
	if err == nil {
		err = c.refresh(ctx)
	}
	if err == nil { // the run is to follow only what comes after
		c.history, err = c.eventsSoFar(ctx)
	}
	return cmp.Or(ctx.Err(), err)
}

func (c *heatPlan) applyWorkarounds(ctx context.Context, r *run) error {
	for _, holder := range slices.SortedFunc(maps.Keys(c.policies), func(a, b stackID) int { return cmp.Compare(a.name, b.name) }) {
		if err := c.setPolicies(ctx, r, holder); err != nil {
			return err
		}
	}
	if err := c.leave(ctx, r); err != nil {
		return err
	}
	for _, marked := range c.marks {
		if err := c.mark(ctx, marked); err != nil {
			return fmt.Errorf("cannot prepare %q for the update: %w", marked.address, err)
		}
	}
	for _, yielded := range c.yielded {
		r.handle(ctx, yielded.address, event{status: "UPDATE_IN_PROGRESS"})
		if err := c.restore(ctx, yielded); err != nil {
			return fmt.Errorf("cannot give %q back what it gave up to its replacement: %s", yielded.address, r.redactor.mask(err.Error()))
		}
		r.handle(ctx, yielded.address, event{status: "UPDATE_COMPLETE"})
	}
	return nil
}

// updateAlone updates one stack, which may be nested, with an edit of the template that it holds, and waits for the end.
func (c *heatPlan) updateAlone(ctx context.Context, r *run, holder stackID, edit func(template ir.Value) ir.Value) (*stack, error) {
	s := &stack{backend: c.backend, stackID: holder}
	template, err := s.api.Get(ctx, s.path()+"/template")
	if err = cmp.Or(err, s.refresh(ctx)); err != nil {
		return nil, err
	}
	if err := s.update(ctx, http.MethodPatch, fields.Wrap("template", edit(template))); err != nil {
		return nil, err
	}
	return s, s.await(ctx, noTimeout, func() bool {
		if s.running() {
			r.explainOverdue(ctx)
		}
		return !s.running()
	})
}

func (c *heatPlan) setPolicies(ctx context.Context, r *run, holder stackID) error {
	s, err := c.updateAlone(ctx, r, holder, func(template ir.Value) ir.Value {
		d := dialectOf(template)
		resources := template.Get(d.resources)
		return template.With(d.resources, resources.WithAll(collect.Map(c.policies[holder], func(removal *planner.Removal) ir.Entry {
			name := removal.Address.Name()
			return ir.Entry{Key: name, Value: resources.Get(name).With(d.policy, ir.String(policyFor(removal)))}
		})))
	})
	if err != nil {
		return err
	}
	if s.status() != "UPDATE_COMPLETE" {
		return fmt.Errorf("cannot set the deletion policy of %q: the stack is %s: %s", c.policies[holder][0].Address, s.status(), r.redactor.show(ctx, s.body.Get("stack_status_reason").Text()))
	}
	return nil
}

// mark has Heat make a resource again, or else keep it.
func (c *heatPlan) mark(ctx context.Context, r *row) error {
	if s := c.Step(r.address); s != nil && s.Asked() {
		return c.setHealth(ctx, r.resource, false, markedOnRequest)
	}
	if c.renewed[r.address] {
		return c.setHealth(ctx, r.resource, false, markedForRenewal)
	}
	return c.markHealthy(ctx, r.resource)
}

// renewWiped has Heat make again, in a further update, what the run's own has turned out to delete.
func (c *heatPlan) renewWiped(ctx context.Context, clock *clock, result runtime.Result) (runtime.Result, error) {
	wiped := collect.Where(slices.Collect(maps.Values(c.atRisk)), c.isWiped)
	for _, r := range wiped {
		c.err = cmp.Or(c.err, c.setHealth(ctx, r.resource, false, markedForRenewal))
	}
	if len(wiped) == 0 || c.err != nil {
		return result, c.err
	}
	again, err := c.operate(ctx, clock, c.newRun(), c.bundle)
	made := map[ir.Address]runtime.Action{}
	for _, change := range again.Changes {
		made[change.Address] = change.Action
	}
	for i, change := range result.Changes {
		if change.Action == runtime.Keep {
			result.Changes[i].Action = cmp.Or(made[change.Address], runtime.Keep)
		}
	}
	result.Diagnostics, result.Left = append(result.Diagnostics, again.Diagnostics...), again.Left
	return result, err
}

// markHealthy has Heat take a resource that has failed for sound. Heat calls only an unhealthy one healthy.
func (s *stack) markHealthy(ctx context.Context, r *resource) error {
	if err := s.setHealth(ctx, r, false, markedForKeeping); err != nil {
		return err
	}
	return s.setHealth(ctx, r, true, markedForKeeping)
}

func (s *stack) setHealth(ctx context.Context, r *resource, healthy bool, reason string) error {
	_, err := s.api.Do(ctx, cloud.Request{
		Method: http.MethodPatch, Path: r.path(), Repeatable: true, Raw: true,
		Body: fields.Map{"mark_unhealthy": ir.Bool(!healthy), "resource_status_reason": ir.String(reason)}.Value(),
	})
	return err
}
