package cinder

import (
	"cmp"
	"context"
	"slices"

	"github.com/hotc-project/hotc/internal/fields"
	types "github.com/hotc-project/hotc/internal/types/cinder"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime/internal/services/mark"
	"github.com/hotc-project/hotc/runtime/internal/services/observe"
	"github.com/hotc-project/hotc/runtime/provider"
)

// each lists all of the project's volumes, since Cinder cannot filter by several ids. For one, a read is cheaper.
func (v volume) each(ctx context.Context, resources []*provider.Resource, see func(*provider.Resource, ir.Value) error) error {
	if len(resources) < 2 {
		return nil
	}
	found, err := v.api.List(ctx, "/volumes/detail", "volumes")
	return cmp.Or(err, observe.Listed(resources, found, see))
}

func (v volume) Observe(ctx context.Context, r *provider.Resource) error {
	current, err := mark.Current(ctx, v, r)
	if err != nil {
		return err
	}
	return v.see(ctx, r, current)
}

func (v volume) ObserveAll(ctx context.Context, resources []*provider.Resource) error {
	return v.each(ctx, resources, func(r *provider.Resource, current ir.Value) error { return v.see(ctx, r, current) })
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
	return a.volumes.each(ctx, resources, func(r *provider.Resource, current ir.Value) error {
		if status(current) != "in-use" || !slices.ContainsFunc(current.Get("attachments").Items(), fields.Has("server_id", a.claimed(r).server)) {
			return provider.ErrGone
		}
		return observe.Unchanged(r, nil)
	})
}
