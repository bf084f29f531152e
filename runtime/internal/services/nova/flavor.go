package nova

import (
	"context"
	"errors"
	"net/http"
	"slices"

	"github.com/hotc-project/hotc/internal/fields"
	types "github.com/hotc-project/hotc/internal/types/nova"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime/internal/cloud"
	"github.com/hotc-project/hotc/runtime/internal/lookup"
	"github.com/hotc-project/hotc/runtime/internal/services/mark"
	"github.com/hotc-project/hotc/runtime/internal/services/members"
	"github.com/hotc-project/hotc/runtime/internal/services/observe"
	"github.com/hotc-project/hotc/runtime/provider"
)

// A flavor's mark is its description. It belongs to the whole cloud, and its id can
// be chosen, so another flavor may have that id once this one is gone.
type flavor struct {
	cloud *cloud.Cloud
	api   cloud.Service
}

// likeness is the key of Data for what tells the flavor from a later one with its id.
const likeness = "likeness"

func likenessOf(flavor ir.Value) ir.Value {
	return fields.Pick(flavor, "name", "ram", "vcpus", "disk").Value().With("mark", ir.String(mark.Of(flavor)))
}

func (f flavor) Show(ctx context.Context, id string) (ir.Value, error) {
	return f.api.Show(ctx, cloud.Path("flavors", id), "flavor")
}

func (f flavor) Marked(ctx context.Context, r *provider.Resource) ([]ir.Value, error) {
	all, err := lookup.Everyones(ctx, f.cloud, lookup.Flavor)
	return fields.Where(all, mark.Carrier(r.Mark)), err
}

func (f flavor) Remove(ctx context.Context, id string) error {
	return f.api.Delete(ctx, cloud.Path("flavors", id))
}

// current returns the resource's own flavor, or [provider.ErrGone].
func (f flavor) current(ctx context.Context, r *provider.Resource) (ir.Value, error) {
	current, err := mark.Current(ctx, f, r)
	if err == nil && !isOwnFlavor(r, current) {
		return ir.Null(), provider.ErrGone
	}
	return current, err
}

// isOwnFlavor lets the description of a flavor with a generated id be edited, since nobody has that id by chance.
func isOwnFlavor(r *provider.Resource, current ir.Value) bool {
	own, now := r.Data.Get(likeness), likenessOf(current)
	if lookup.IsUUID(r.ID) && r.Properties.Get("flavorid").Text() != r.ID {
		own, now = own.Without("mark"), now.Without("mark")
	}
	return r.Data.Get(likeness).IsNull() || ir.Equal(own, now)
}

func (f flavor) Create(ctx context.Context, r *provider.Resource) error {
	m, err := lookup.Build(ctx, f.cloud, r, types.FlavorRequest.Create)
	if err != nil {
		return err
	}
	m.Drop("extra_specs")
	m["description"], r.ID = ir.String(r.Mark), "" // only the mark tells what an earlier run has made
	current, err := mark.Create(ctx, f, r, func() (ir.Value, error) {
		reply, err := f.api.Post(ctx, "/flavors", m.In("flavor"))
		return reply.Get("flavor"), err
	})
	if err != nil {
		return err
	}
	r.Data = r.Data.With(likeness, likenessOf(current))
	rest := []string{"tenants"}
	if r.Uncertain || r.Properties.Get("extra_specs").Len() > 0 { // an earlier run may have set some
		rest = append(rest, "extra_specs")
	}
	return f.Update(ctx, r, provider.Change{Changed: rest})
}

func (f flavor) access(id string) members.Set {
	path := cloud.Path("flavors", id)
	return members.Set{
		List:   members.Listing(f.api, path+"/os-flavor-access", "flavor_access", "tenant_id"),
		Add:    members.Action(f.api, path+"/action", "addTenantAccess", "tenant"),
		Remove: members.Action(f.api, path+"/action", "removeTenantAccess", "tenant"),
	}
}

func (f flavor) Update(ctx context.Context, r *provider.Resource, c provider.Change) error {
	r.Attributes = fields.Only(r.Properties, "is_public").Value()
	if c.Has("extra_specs") {
		if err := f.setSpecs(ctx, r); err != nil {
			return provider.At(err, "extra_specs")
		}
	}
	if !c.Has("tenants") || r.Properties.Get("is_public").Bool() {
		return nil
	}
	wanted, err := lookup.IDs(ctx, f.cloud, lookup.Project, r, "tenants")
	if err != nil {
		return err
	}
	if len(wanted) == 0 && c.Before.Get("tenants").Len() == 0 { // as in Heat, a private flavor that never named a project is for the stack's
		wanted = []string{f.cloud.ProjectID}
	}
	return provider.At(f.access(r.ID).Match(ctx, wanted), "tenants")
}

func (f flavor) specs(ctx context.Context, id string) (ir.Value, error) {
	return f.api.Show(ctx, cloud.Path("flavors", id, "os-extra_specs"), "extra_specs")
}

func (f flavor) setSpecs(ctx context.Context, r *provider.Resource) error {
	have, err := f.specs(ctx, r.ID)
	if err != nil {
		return err
	}
	return members.MatchSpecs(ctx, f.api, cloud.Path("flavors", r.ID, "os-extra_specs"), have, r.Properties.Get("extra_specs"))
}

func (f flavor) Read(ctx context.Context, r *provider.Resource) error {
	current, err := f.current(ctx, r)
	r.Attributes = fields.Wrap("is_public", current.Get("os-flavor-access:is_public"))
	return err
}

func (f flavor) Fetch(ctx context.Context, r *provider.Resource, attribute string) (ir.Value, error) {
	if attribute == "extra_specs" {
		return f.specs(ctx, r.ID)
	}
	current, err := f.current(ctx, r)
	if mark.Is(current.Get("description").Text()) {
		current = current.With("description", ir.Null())
	}
	return current, err
}

func (f flavor) Observe(ctx context.Context, r *provider.Resource) error {
	return observe.One(ctx, f, r, f.see)
}

func (f flavor) ObserveAll(ctx context.Context, resources []*provider.Resource) error {
	return observe.Several(ctx, resources, func() ([]ir.Value, error) { return lookup.Everyones(ctx, f.cloud, lookup.Flavor) }, f.see)
}

func (f flavor) see(ctx context.Context, r *provider.Resource, current ir.Value) error {
	if fields.ID(current) != r.ID || !isOwnFlavor(r, current) {
		return provider.ErrGone
	}
	public := current.Get("os-flavor-access:is_public")
	if r.Attributes = fields.Wrap("is_public", public); !r.Created && !r.External {
		r.Data = r.Data.With(likeness, likenessOf(current))
	}
	if slices.Contains(r.Given, "tenants") && !public.Bool() {
		projects, err := f.access(r.ID).List(ctx)
		if r.Properties.Get("tenants").Len() == 0 {
			projects = slices.DeleteFunc(projects, func(id string) bool { return id == f.cloud.ProjectID })
		}
		if err == nil {
			current = current.With("tenants", fields.Strings(projects...))
		} else if !cloud.HasStatus(err, http.StatusForbidden) { // only an administrator may see them
			return err
		}
	}
	return observe.Request(ctx, f.cloud, r, types.FlavorRequest, current)
}

func (f flavor) Delete(ctx context.Context, r *provider.Resource) error {
	if r.ID != "" {
		if _, err := f.current(ctx, r); errors.Is(err, provider.ErrGone) {
			r.ID = ""
		} else if err != nil {
			return err
		}
	}
	return mark.Delete(ctx, f, r)
}

func (f flavor) RemoveDuplicates(ctx context.Context, r *provider.Resource) error {
	return mark.RemoveDuplicates(ctx, f, r)
}
