package cinder

import (
	"context"
	"slices"

	"github.com/hotc-project/hotc/internal/fields"
	types "github.com/hotc-project/hotc/internal/types/cinder"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime/internal/services/observe"
	"github.com/hotc-project/hotc/runtime/provider"
)

// each lists all of the project's volumes, since Cinder cannot filter by several ids. Volumes and attachments share that listing.
func (v volume) each(ctx context.Context, resources []*provider.Resource, see observe.See) error {
	const path = "/volumes/detail"
	return observe.Several(ctx, resources, func() ([]ir.Value, error) {
		shared, err, _ := v.listings.Do(path, func() (any, error) { return v.api.List(ctx, path, "volumes") })
		found, _ := shared.([]ir.Value)
		return found, err
	}, see)
}

func (v volume) Observe(ctx context.Context, r *provider.Resource) error {
	return observe.One(ctx, v, r, v.see)
}

func (v volume) ObserveAll(ctx context.Context, resources []*provider.Resource) error {
	return v.each(ctx, resources, v.see)
}

func (v volume) see(ctx context.Context, r *provider.Resource, current ir.Value) error {
	if err := takeIn(r, current); err != nil {
		return err
	}
	return observe.Request(ctx, v.cloud, r, types.VolumeRequest, current)
}

// adopt notes where the volume of an attachment that hotc did not make should be.
func adopt(r *provider.Resource) error {
	if r.Created {
		return nil
	}
	r.Data = place(r.Properties)
	return observe.Link(r, r.Properties.Get("volume_id").Text())
}

// Observe does not read the mountpoint, which is only a wish.
func (a attachment) Observe(ctx context.Context, r *provider.Resource) error {
	if err := adopt(r); err != nil {
		return err
	}
	return observe.Unchanged(r, a.Read(ctx, r))
}

// ObserveAll asks Cinder, since Nova lists the attachments of one server only.
func (a attachment) ObserveAll(ctx context.Context, resources []*provider.Resource) error {
	resources = slices.DeleteFunc(slices.Clone(resources), func(r *provider.Resource) bool { return adopt(r) != nil || r.Data.Get(leaving).Bool() })
	return a.volumes.each(ctx, resources, func(_ context.Context, r *provider.Resource, current ir.Value) error {
		if status(current) != "in-use" || !slices.ContainsFunc(current.Get("attachments").Items(), fields.Has("server_id", a.claimed(r).server)) {
			return provider.ErrGone
		}
		return observe.Unchanged(r, nil)
	})
}
