package neutron

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"strings"

	"github.com/hotc-project/hotc/internal/fields"
	types "github.com/hotc-project/hotc/internal/types/neutron"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime/internal/cloud"
	"github.com/hotc-project/hotc/runtime/internal/lookup"
	"github.com/hotc-project/hotc/runtime/internal/services/mark"
	"github.com/hotc-project/hotc/runtime/provider"
)

// As in Heat, an interface's id is ROUTER:subnet_id=SUBNET or ROUTER:port_id=PORT.
type routerInterface struct {
	link
	stack provider.Stack
}

func parseInterface(id string) (router, key, target string) {
	router, rest, _ := strings.Cut(id, ":")
	key, target, _ = strings.Cut(rest, "=")
	return router, key, target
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
	router, _, _ := parseInterface(id)
	ports, err := i.api().List(ctx, "/ports", "ports", "device_id", router)
	return fields.First(fields.Where(ports, serves(id))), err
}

func (i routerInterface) change(ctx context.Context, id, action string) (ir.Value, error) {
	router, key, target := parseInterface(id)
	return i.api().Put(ctx, cloud.Path("routers", router, action), fields.Wrap(key, ir.String(target)))
}

func (i routerInterface) idOf(ctx context.Context, r *provider.Resource) (string, error) {
	router, routerErr := lookup.ID(ctx, i.cloud, lookup.Router, r.Properties.Get("router"), "router")
	m, err := lookup.Build(ctx, i.cloud, r, types.InterfaceRequest.Create)
	key := "subnet_id"
	if m[key].IsNull() {
		key = "port_id"
	}
	return router.Text() + ":" + key + "=" + m[key].Text(), cmp.Or(routerErr, err)
}

func (i routerInterface) Create(ctx context.Context, r *provider.Resource) error {
	id, err := i.idOf(ctx, r)
	if err != nil {
		return err
	}
	err = mark.Claim(ctx, r, id, func() error {
		port, err := i.port(ctx, id)
		if !port.IsNull() && r.Properties.Get("subnet").Truthy() {
			return provider.Invalid("subnet", "the router is on this subnet already, by port %s", fields.ID(port))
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
	return mark.Release(r, func() error { return cloud.Insist(ctx, longestWait, remove, http.StatusConflict) })
}
