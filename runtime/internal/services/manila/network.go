package manila

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/hotc-project/hotc/internal/fields"
	types "github.com/hotc-project/hotc/internal/types/manila"
	"github.com/hotc-project/hotc/internal/types/trait"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime/internal/cloud"
	"github.com/hotc-project/hotc/runtime/internal/lookup"
	"github.com/hotc-project/hotc/runtime/internal/services/mark"
	"github.com/hotc-project/hotc/runtime/internal/services/members"
	"github.com/hotc-project/hotc/runtime/internal/services/observe"
	"github.com/hotc-project/hotc/runtime/provider"
)

// A share network's mark is the last word of its description.
type network struct {
	cloud *cloud.Cloud
	api   cloud.Service
}

func (n network) Show(ctx context.Context, id string) (ir.Value, error) {
	return n.api.Show(ctx, cloud.Path("share-networks", id), "share_network")
}

func (n network) list(ctx context.Context) ([]ir.Value, error) {
	return n.api.List(ctx, "/share-networks/detail", "share_networks")
}

func (n network) Marked(ctx context.Context, r *provider.Resource) ([]ir.Value, error) {
	all, err := n.list(ctx)
	return fields.Where(all, mark.Carrier(r.Mark)), err
}

func (n network) Remove(ctx context.Context, id string) error {
	return n.api.Delete(ctx, cloud.Path("share-networks", id))
}

// build fills in the subnet's network, which Manila wants with it.
func (n network) build(ctx context.Context, r *provider.Resource, request func(trait.Input) fields.Map) (fields.Map, error) {
	m, err := lookup.Build(ctx, n.cloud, r, request)
	if id := m["neutron_subnet_id"].Text(); err == nil && id != "" && m["neutron_net_id"].IsNull() {
		subnet, err := n.cloud.Service(cloud.Network).Show(ctx, cloud.Path("subnets", id), "subnet")
		if subnet.IsNull() {
			return nil, provider.At(cmp.Or(err, errors.New("there is no such subnet")), "neutron_subnet")
		}
		m["neutron_net_id"] = subnet.Get("network_id")
	}
	return m, err
}

func (n network) Create(ctx context.Context, r *provider.Resource) error {
	m, err := n.build(ctx, r, types.NetworkRequest.Create)
	if err != nil {
		return err
	}
	text, whole := mark.Described(r.Properties.Get("description").Text(), r.Mark)
	m["description"] = text
	_, err = mark.Create(ctx, n, r, func() (ir.Value, error) {
		reply, err := n.api.Post(ctx, "/share-networks", m.In("share_network"))
		return reply.Get("share_network"), err
	})
	var rest []string
	if r.Properties.Get("security_services").Len() > 0 {
		rest = []string{"security_services"}
	}
	if err == nil && !whole {
		rest, err = append(rest, "description"), r.Save(ctx)
	}
	if err != nil {
		return err
	}
	return n.Update(ctx, r, provider.Change{Changed: rest})
}

func (n network) securityServices(id string) members.Set {
	path := cloud.Path("share-networks", id, "action")
	return members.Set{
		List:   members.Listing(n.api, "/security-services", "security_services", "id", "share_network_id", id),
		Add:    members.Action(n.api, path, "add_security_service", "security_service_id"),
		Remove: members.Action(n.api, path, "remove_security_service", "security_service_id"),
	}
}

func (n network) Update(ctx context.Context, r *provider.Resource, c provider.Change) error {
	if c.Has("neutron_network", "neutron_subnet") {
		c.Changed = append(slices.Clip(c.Changed), "neutron_network", "neutron_subnet")
	}
	m, err := n.build(ctx, r, types.NetworkRequest.Update(c.Changed...))
	if err == nil && c.Has("description") {
		m["description"] = mark.Redescribed(r.Properties.Get("description").Text(), r.Mark)
	}
	if err == nil && len(m) > 0 {
		_, err = n.api.Put(ctx, cloud.Path("share-networks", r.ID), m.In("share_network"))
	}
	if err != nil || !c.Has("security_services") {
		return err
	}
	wanted, err := lookup.IDs(ctx, n.cloud, lookup.SecurityService, r, "security_services")
	if err != nil {
		return err
	}
	return provider.At(n.securityServices(r.ID).Match(ctx, wanted), "security_services")
}

func (n network) Read(ctx context.Context, r *provider.Resource) error {
	_, err := mark.Current(ctx, n, r)
	return err
}

// Fetch has every attribute, since Manila fills them in when it makes the first share server.
func (n network) Fetch(ctx context.Context, r *provider.Resource, attribute string) (ir.Value, error) {
	current, err := mark.Current(ctx, n, r)
	if attribute == "show" {
		return mark.Strip(current), err
	}
	return current.Get(attribute), err
}

func (n network) Observe(ctx context.Context, r *provider.Resource) error {
	return observe.One(ctx, n, r, n.see)
}

func (n network) ObserveAll(ctx context.Context, resources []*provider.Resource) error {
	return observe.Several(ctx, resources, func() ([]ir.Value, error) { return n.list(ctx) }, n.see)
}

func (n network) see(ctx context.Context, r *provider.Resource, current ir.Value) error {
	if slices.Contains(r.Given, "security_services") {
		ids, err := n.securityServices(r.ID).List(ctx)
		if err != nil {
			return err
		}
		current = current.With("security_services", fields.Strings(ids...))
	}
	return observe.Request(ctx, n.cloud, r, types.NetworkRequest, current)
}

func (n network) Delete(ctx context.Context, r *provider.Resource) error {
	return mark.Delete(ctx, n, r)
}

func (n network) RemoveDuplicates(ctx context.Context, r *provider.Resource) error {
	return mark.RemoveDuplicates(ctx, n, r)
}
