package acme

import (
	"context"

	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/ir/catalog"
	"github.com/hotc-project/hotc/runtime/provider"
)

// addressGroup is Neutron's named set of addresses, for which Heat has no type.
var addressGroup = provider.Definition{
	Name: "Acme::AddressGroup",
	Schema: catalog.TypeSchema{
		Properties: map[string]*catalog.FieldSchema{
			"name":      {Type: "string", UpdateAllowed: true},
			"addresses": {Type: "list", Required: true, Items: &catalog.FieldSchema{Type: "string"}},
		},
		Attributes: map[string]*catalog.FieldSchema{"name": {Type: "string"}},
	},
	New: func(cloud provider.Cloud, _ provider.Stack) provider.Provider { return groups{cloud("network")} },
}

const path, key = "/address-groups", "address_group"

type groups struct{ neutron provider.Service }

// Create keeps the resource's mark in the description, by which a later run finds
// the group if this one is killed before it learns the id.
func (g groups) Create(ctx context.Context, r *provider.Resource) error {
	switch found, err := g.marked(ctx, r); {
	case err != nil:
		return err
	case len(found) > 0:
		return take(r, found[0], nil)
	}
	group := named(r).With("description", ir.String(r.Mark)).With("addresses", r.Properties.Get("addresses"))
	reply, err := g.neutron.Post(ctx, path, ir.Map().With(key, group))
	return take(r, reply.Get(key), err)
}

func (g groups) Read(ctx context.Context, r *provider.Resource) error {
	group, err := g.neutron.Show(ctx, path+"/"+r.ID, key)
	if err == nil && group.IsNull() {
		return provider.ErrGone
	}
	return take(r, group, err)
}

// Update only renames. By the schema, other addresses replace the group.
func (g groups) Update(ctx context.Context, r *provider.Resource, _ provider.Change) error {
	reply, err := g.neutron.Put(ctx, path+"/"+r.ID, ir.Map().With(key, named(r)))
	return take(r, reply.Get(key), err)
}

func (g groups) Delete(ctx context.Context, r *provider.Resource) error {
	if r.ID != "" {
		return g.neutron.Delete(ctx, path+"/"+r.ID)
	}
	found, err := g.marked(ctx, r)
	if err != nil || len(found) == 0 {
		return err
	}
	return g.neutron.Delete(ctx, path+"/"+found[0].Get("id").Text())
}

// marked returns what an earlier try may have made.
func (g groups) marked(ctx context.Context, r *provider.Resource) ([]ir.Value, error) {
	if !r.Uncertain {
		return nil, nil
	}
	return g.neutron.List(ctx, path, key+"s", "description", r.Mark)
}

func named(r *provider.Resource) ir.Value { return ir.Map().With("name", ir.String(r.NameOr("name"))) }

func take(r *provider.Resource, group ir.Value, err error) error {
	if err == nil {
		r.ID, r.Attributes = group.Get("id").Text(), ir.Map().With("name", group.Get("name"))
	}
	return err
}
