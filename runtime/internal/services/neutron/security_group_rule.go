package neutron

import (
	"context"
	"slices"

	"github.com/hotc-project/hotc/internal/fields"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime/internal/services/mark"
	"github.com/hotc-project/hotc/runtime/provider"
)

type groupRule struct{ object }

// Create leaves the mark out if the description needs its room, since a rule cannot be changed later. That is
// only for the stack's own groups: another stack would take a rule without a mark in its group for drift.
func (g groupRule) Create(ctx context.Context, r *provider.Resource) error {
	_, whole := mark.Described(description(r), r.Mark)
	group, inStack := g.stack.Find(r.Properties.Get("security_group").Text())
	g.bare = !whole && inStack && !group.External
	return g.object.Create(ctx, r)
}

// withdrawn is set in the Data of a rule that was deleted to make way for a successor.
const withdrawn = "withdrawn"

// PrepareForReplace deletes the rule, since Neutron takes its successor for a duplicate.
func (g groupRule) PrepareForReplace(ctx context.Context, old *provider.Resource) error {
	if err := old.Remember(ctx, withdrawn, ir.Bool(true)); err != nil {
		return err
	}
	return g.object.Delete(ctx, old)
}

func (g groupRule) Read(ctx context.Context, r *provider.Resource) error {
	if r.Data.Get(withdrawn).Bool() {
		return nil
	}
	return g.object.Read(ctx, r)
}

// Update makes a withdrawn rule again. Each property replaces a rule, so there is nothing else to change.
func (g groupRule) Update(ctx context.Context, r *provider.Resource, _ provider.Change) error {
	if !r.Data.Get(withdrawn).Bool() {
		return nil
	}
	r.Uncertain = true // an earlier try may have made it
	if err := r.Save(ctx); err != nil {
		return err
	}
	if err := g.Create(ctx, r); err != nil {
		return err
	}
	r.Data = r.Data.Without(withdrawn)
	return nil
}

// Delete leaves a rule that its group has inherited, so that traffic under it goes on.
func (g groupRule) Delete(ctx context.Context, r *provider.Resource) error {
	if r.Created {
		current, err := g.Show(ctx, r.ID)
		group, inStack := g.stack.Find(current.Get("security_group_id").Text())
		if err != nil || inStack && slices.Contains(fields.Texts(group.Data.Get(inherited)), r.ID) {
			return err
		}
	}
	return g.object.Delete(ctx, r)
}
