package designate

import (
	"context"
	"net/http"
	"slices"
	"time"

	"github.com/hotc-project/hotc/internal/fields"
	types "github.com/hotc-project/hotc/internal/types/designate"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime/internal/cloud"
	"github.com/hotc-project/hotc/runtime/internal/contract"
	"github.com/hotc-project/hotc/runtime/internal/lookup"
	"github.com/hotc-project/hotc/runtime/internal/services/mark"
	"github.com/hotc-project/hotc/runtime/internal/services/observe"
	"github.com/hotc-project/hotc/runtime/provider"
)

type zone struct {
	cloud *cloud.Cloud
	stack provider.Stack
}

// Create first waits for a zone of that name that is being deleted, which Designate counts as a duplicate.
func (z zone) Create(ctx context.Context, r *provider.Resource) error {
	zones := zonesOf(z.cloud)
	m, err := lookup.Build(ctx, z.cloud, r, types.ZoneRequest.Create)
	if err != nil {
		return err
	}
	namesakes, err := zones.api.Named(ctx, zones.root, zones.key, m["name"].Text())
	if going := fields.Where(namesakes, isGoing); len(going) > 0 {
		err = r.Wait(ctx, "the deletion of an earlier zone of that name", func(ctx context.Context) error {
			_, err := zones.settled(ctx, fields.ID(going[0]))
			return err
		})
	}
	if err != nil {
		return err
	}
	return zones.create(ctx, r, m)
}

func (z zone) Update(ctx context.Context, r *provider.Resource, c provider.Change) error {
	m, err := lookup.Build(ctx, z.cloud, r, types.ZoneRequest.Update(c.Changed...))
	if err != nil {
		return err
	}
	return zonesOf(z.cloud).update(ctx, r, m, c)
}

func (z zone) Read(ctx context.Context, r *provider.Resource) error {
	_, err := zonesOf(z.cloud).read(ctx, r)
	return err
}

func (z zone) Observe(ctx context.Context, r *provider.Resource) error {
	object, err := zonesOf(z.cloud).read(ctx, r)
	if cloud.HasStatus(err, http.StatusBadRequest) && !r.Created { // what an import gave is no id
		return provider.ErrGone
	} else if err != nil {
		return err
	}
	return observe.Request(ctx, z.cloud, r, types.ZoneRequest, object)
}

func (z zone) ObserveAll(ctx context.Context, resources []*provider.Resource) error {
	zones := zonesOf(z.cloud)
	list := func() ([]ir.Value, error) { return zones.api.List(ctx, zones.root, zones.key, "limit", "max") }
	return observe.Several(ctx, resources, list, func(ctx context.Context, r *provider.Resource, object ir.Value) error {
		if err := zones.describe(r, object); err != nil {
			return err
		}
		return observe.Request(ctx, z.cloud, r, types.ZoneRequest, object)
	})
}

func (z zone) Fetch(ctx context.Context, r *provider.Resource, attribute string) (ir.Value, error) {
	return zonesOf(z.cloud).fetch(ctx, r, attribute)
}

// Delete is refused while there is a zone below. Nothing in a template orders the two, so it waits for one that goes too.
func (z zone) Delete(ctx context.Context, r *provider.Resource) error {
	const patience = 5 * time.Minute
	remove := func(ctx context.Context) error { return mark.Delete(ctx, zonesOf(z.cloud), r) }
	err := remove(ctx)
	if !cloud.HasStatus(err, http.StatusBadRequest) {
		return err
	}
	if !slices.ContainsFunc(z.stack.All(), func(other *provider.Resource) bool {
		return other.Type == r.Type && other.ID != r.ID && types.IsIn(other.Properties.Get("name").Text(), r.Properties.Get("name").Text()) &&
			contract.Deletes(ctx, z.stack, other.ID)
	}) {
		return remove(ctx) // it may have gone just now
	}
	return r.Wait(ctx, "the deletion of a zone below it", func(ctx context.Context) error {
		return cloud.Insist(ctx, patience, func() error { return remove(ctx) }, http.StatusBadRequest)
	})
}
