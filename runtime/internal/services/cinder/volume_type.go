package cinder

import (
	"context"
	"net/http"
	"slices"

	"github.com/hotc-project/hotc/internal/fields"
	types "github.com/hotc-project/hotc/internal/types/cinder"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime/internal/cloud"
	"github.com/hotc-project/hotc/runtime/internal/lookup"
	"github.com/hotc-project/hotc/runtime/internal/services/mark"
	"github.com/hotc-project/hotc/runtime/internal/services/members"
	"github.com/hotc-project/hotc/runtime/internal/services/observe"
	"github.com/hotc-project/hotc/runtime/provider"
)

// A volume type's mark is the last word of its description. Its name tells nothing, since anyone in the cloud may have it.
type volumeType struct {
	cloud *cloud.Cloud
	api   cloud.Service
}

func (t volumeType) Show(ctx context.Context, id string) (ir.Value, error) {
	return t.api.Show(ctx, cloud.Path("types", id), "volume_type")
}

func (t volumeType) Marked(ctx context.Context, r *provider.Resource) ([]ir.Value, error) {
	all, err := lookup.Everyones(ctx, t.cloud, lookup.VolumeType)
	return fields.Where(all, mark.Carrier(r.Mark)), err
}

// Remove waits for the type's volumes, since those that go with a server take their time.
func (t volumeType) Remove(ctx context.Context, id string) error {
	return cloud.Insist(ctx, longestWait/2, func() error { return t.api.Delete(ctx, cloud.Path("types", id)) }, http.StatusBadRequest)
}

func (t volumeType) Create(ctx context.Context, r *provider.Resource) error {
	m, err := lookup.Build(ctx, t.cloud, r, types.TypeRequest.Create)
	if err != nil {
		return err
	}
	text, whole := mark.Described(r.Properties.Get("description").Text(), r.Mark)
	m["description"], m["extra_specs"] = text, fields.Compact(m["extra_specs"])
	_, err = mark.Create(ctx, t, r, func() (ir.Value, error) {
		reply, err := t.api.Post(ctx, "/types", m.In("volume_type"))
		return reply.Get("volume_type"), err
	})
	rest := []string{"projects"}
	if err == nil && !whole {
		rest, err = append(rest, "description"), r.Save(ctx)
	}
	if err != nil {
		return err
	}
	return t.Update(ctx, r, provider.Change{Changed: rest})
}

func (t volumeType) access(id string) members.Set {
	path := cloud.Path("types", id)
	return members.Set{
		List:   members.Listing(t.api, path+"/os-volume-type-access", "volume_type_access", "project_id"),
		Add:    members.Action(t.api, path+"/action", "addProjectAccess", "project"),
		Remove: members.Action(t.api, path+"/action", "removeProjectAccess", "project"),
	}
}

func (t volumeType) Update(ctx context.Context, r *provider.Resource, c provider.Change) error {
	m := fields.Only(fields.Pick(r.Properties, c.Changed...).Value(), "name", "is_public")
	if c.Has("description") {
		m["description"] = mark.Redescribed(r.Properties.Get("description").Text(), r.Mark)
	}
	if len(m) > 0 {
		if _, err := t.api.Put(ctx, cloud.Path("types", r.ID), m.In("volume_type")); err != nil {
			return err
		}
	}
	if c.Has("metadata") {
		if err := t.setSpecs(ctx, r); err != nil {
			return provider.At(err, "metadata")
		}
	}
	if !c.Has("projects", "is_public") || r.Properties.Get("is_public").Bool() {
		return nil
	}
	wanted, err := lookup.IDs(ctx, t.cloud, lookup.Project, r, "projects")
	if err != nil {
		return err
	}
	return provider.At(t.access(r.ID).Match(ctx, wanted), "projects")
}

func (t volumeType) setSpecs(ctx context.Context, r *provider.Resource) error {
	current, err := mark.Current(ctx, t, r)
	if err != nil {
		return err
	}
	return members.MatchSpecs(ctx, t.api, cloud.Path("types", r.ID, "extra_specs"), current.Get("extra_specs"), r.Properties.Get("metadata"))
}

func (t volumeType) Read(ctx context.Context, r *provider.Resource) error {
	_, err := mark.Current(ctx, t, r)
	return err
}

func (t volumeType) Fetch(ctx context.Context, r *provider.Resource, _ string) (ir.Value, error) {
	current, err := mark.Current(ctx, t, r)
	return mark.Strip(current), err
}

func (t volumeType) Observe(ctx context.Context, r *provider.Resource) error {
	return observe.One(ctx, t, r, t.see)
}

func (t volumeType) ObserveAll(ctx context.Context, resources []*provider.Resource) error {
	return observe.Several(ctx, resources, func() ([]ir.Value, error) { return lookup.Everyones(ctx, t.cloud, lookup.VolumeType) }, t.see)
}

// see reads the extra specs and the projects only for an administrator. Others are shown some of the first, and none of the second.
func (t volumeType) see(ctx context.Context, r *provider.Resource, current ir.Value) error {
	if _, seesAll := current.Lookup("qos_specs_id"); !seesAll {
		current = current.Without("extra_specs")
	} else if slices.Contains(r.Given, "projects") && !current.Get("is_public").Bool() {
		projects, err := t.access(r.ID).List(ctx)
		if err != nil {
			return err
		}
		current = current.With("projects", fields.Strings(projects...))
	}
	return observe.Request(ctx, t.cloud, r, types.TypeRequest, current)
}

func (t volumeType) Delete(ctx context.Context, r *provider.Resource) error {
	return mark.Delete(ctx, t, r)
}

func (t volumeType) RemoveDuplicates(ctx context.Context, r *provider.Resource) error {
	return mark.RemoveDuplicates(ctx, t, r)
}
