package neutron

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"strings"

	"github.com/hotc-project/hotc/internal/fields"
	types "github.com/hotc-project/hotc/internal/types/neutron"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime/internal/cloud"
	"github.com/hotc-project/hotc/runtime/internal/lookup"
	"github.com/hotc-project/hotc/runtime/openstack/internal/mark"
	"github.com/hotc-project/hotc/runtime/provider"
)

// As in Heat, a gateway's id is ROUTER:NETWORK.
type routerGateway struct {
	link
	stack provider.Stack
}

func (g routerGateway) set(ctx context.Context, id string, gateway fields.Map) error {
	router, _, _ := strings.Cut(id, ":")
	_, err := newRouter(g.cloud).put(ctx, router, fields.Map{types.GatewayRequest.Key: gateway.Value()})
	return err
}

func (g routerGateway) Create(ctx context.Context, r *provider.Resource) error {
	router, routerErr := lookup.ID(ctx, g.cloud, lookup.Router, r.Properties.Get("router_id"), "router_id")
	gateway, err := lookup.Build(ctx, g.cloud, r, types.GatewayRequest.Create)
	network := gateway["network_id"]
	if err = cmp.Or(routerErr, err); err != nil {
		return err
	}
	err = mark.Claim(ctx, r, router.Text()+":"+network.Text(), func() error {
		current, err := newRouter(g.cloud).Show(ctx, router.Text())
		switch has := current.Get("external_gateway_info", "network_id").Text(); {
		case has == "" || madeBy(g.stack, current, router.Text()+":"+has):
		case has == network.Text():
			r.Data = r.Data.With(borrowed, ir.Bool(true))
		default:
			return &provider.Error{
				Path: []string{"router_id"}, Err: fmt.Errorf("the router has a gateway to network %s, which is not this stack's", has),
				Help: "to replace it, first run `openstack router unset --external-gateway " + router.Text() + "`",
			}
		}
		return err
	})
	if err != nil || r.Data.Get(borrowed).Bool() {
		return err
	}
	return g.set(ctx, r.ID, gateway)
}

func (g routerGateway) Read(ctx context.Context, r *provider.Resource) error {
	id, network, _ := strings.Cut(r.ID, ":")
	router, err := newRouter(g.cloud).Show(ctx, id)
	return goneUnless(router.Get("external_gateway_info", "network_id").Text() == network, err)
}

// Delete leaves a gateway to another network alone: it is the replacement's.
func (g routerGateway) Delete(ctx context.Context, r *provider.Resource) error {
	return mark.Release(r, func() error {
		if err := g.Read(ctx, r); err != nil || letGo(r) {
			return err
		}
		return cloud.Insist(ctx, patience, func() error { return g.set(ctx, r.ID, fields.Map{}) }, http.StatusConflict)
	})
}
