package neutron

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"strings"

	"github.com/hotc-project/hotc/internal/fields"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime/internal/cloud"
	"github.com/hotc-project/hotc/runtime/internal/lookup"
	"github.com/hotc-project/hotc/runtime/openstack/internal/mark"
	"github.com/hotc-project/hotc/runtime/provider"
)

type routerInterface struct{ link }

// RouterInterface provides OS::Neutron::RouterInterface. As in Heat, its id is
// ROUTER:subnet_id=SUBNET or ROUTER:port_id=PORT.
func RouterInterface(c *cloud.Cloud) provider.Provider { return routerInterface{link{c}} }

func parseInterface(id string) (router, key, target string) {
	router, rest, _ := strings.Cut(id, ":")
	key, target, _ = strings.Cut(rest, "=")
	return router, key, target
}

// ports returns the ports of the routers that the interfaces are on.
func (i routerInterface) ports(ctx context.Context, ids ...string) ([]ir.Value, error) {
	filter := []string{"fields", "id", "fields", "device_id", "fields", "device_owner", "fields", "fixed_ips"}
	for _, id := range ids {
		if router, _, _ := parseInterface(id); !slices.Contains(filter, router) {
			filter = append(filter, "device_id", router)
		}
	}
	return i.api().List(ctx, "/ports", "ports", filter...)
}

// serves returns a test for the port of an interface.
func serves(id string) func(ir.Value) bool {
	router, key, target := parseInterface(id)
	return func(port ir.Value) bool {
		switch {
		case port.Get("device_id").Text() != router:
			return false
		case key == "port_id":
			return fields.ID(port) == target
		}
		return port.Get("device_owner").Text() != "network:router_gateway" &&
			slices.ContainsFunc(port.Get("fixed_ips").Items(), fields.Has("subnet_id", target))
	}
}

// port returns the router's port for an interface, or null.
func (i routerInterface) port(ctx context.Context, id string) (ir.Value, error) {
	ports, err := i.ports(ctx, id)
	return fields.First(fields.Where(ports, serves(id))), err
}

func (i routerInterface) Survey(ctx context.Context, resources []*provider.Resource) ([]string, error) {
	ids := make([]string, len(resources))
	for n, r := range resources {
		ids[n] = r.ID
	}
	ports, err := i.ports(ctx, ids...)
	return slices.DeleteFunc(ids, func(id string) bool { return !slices.ContainsFunc(ports, serves(id)) }), err
}

func (i routerInterface) change(ctx context.Context, id, action string) (ir.Value, error) {
	router, key, target := parseInterface(id)
	return i.api().Put(ctx, cloud.Path("routers", router, action), fields.Wrap(key, ir.String(target)))
}

func (i routerInterface) Create(ctx context.Context, r *provider.Resource) error {
	property, kind := "subnet", lookup.Subnet
	if !r.Properties.Get(property).Truthy() {
		property, kind = "port", lookup.Port
	}
	router, routerErr := lookup.ID(ctx, i.cloud, lookup.Router, r.Properties.Get("router"), "router")
	target, err := lookup.ID(ctx, i.cloud, kind, r.Properties.Get(property), property)
	if err = cmp.Or(routerErr, err); err != nil {
		return err
	}
	id := router.Text() + ":" + property + "_id=" + target.Text()
	err = mark.Claim(ctx, r, id, func() error {
		port, err := i.port(ctx, id)
		if !port.IsNull() && kind == lookup.Subnet {
			return provider.Invalid(property, "the router is on this subnet already, by port %s", fields.ID(port))
		}
		return err
	})
	if err != nil {
		return err
	}
	// Neutron refuses a repeat, so after a refusal what counts is the port.
	_, err = i.change(ctx, id, "add_router_interface")
	if cloud.HasStatus(err, http.StatusBadRequest, http.StatusConflict) && i.Read(ctx, r) == nil {
		return nil
	}
	return err
}

func (i routerInterface) Read(ctx context.Context, r *provider.Resource) error {
	port, err := i.port(ctx, r.ID)
	return goneUnless(!port.IsNull(), err)
}

func (i routerInterface) Delete(ctx context.Context, r *provider.Resource) error {
	remove := func() error {
		_, err := i.change(ctx, r.ID, "remove_router_interface")
		return cloud.Ignore(err, http.StatusNotFound)
	}
	return mark.Release(r, func() error { return cloud.Insist(ctx, patience, remove, http.StatusConflict) })
}
