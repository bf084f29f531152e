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
	"github.com/hotc-project/hotc/runtime/internal/services/mark"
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

func (g routerGateway) idOf(ctx context.Context, r *provider.Resource) (string, error) {
	router, routerErr := lookup.ID(ctx, g.cloud, lookup.Router, r.Properties.Get("router_id"), "router_id")
	gateway, err := lookup.Build(ctx, g.cloud, r, types.GatewayRequest.Create)
	return router.Text() + ":" + gateway["network_id"].Text(), cmp.Or(routerErr, err)
}

func (g routerGateway) Create(ctx context.Context, r *provider.Resource) error {
	id, err := g.idOf(ctx, r)
	if err != nil {
		return err
	}
	router, network, _ := strings.Cut(id, ":")
	err = mark.Claim(ctx, r, id, func() error {
		current, err := newRouter(g.cloud).Show(ctx, router)
		switch has := current.Get("external_gateway_info", "network_id").Text(); {
		case has == "" || madeBy(g.stack, current, router+":"+has):
		case has == network:
			r.Data = r.Data.With(borrowed, ir.Bool(true))
		default:
			return &provider.Error{
				Path: []string{"router_id"}, Err: fmt.Errorf("the router has a gateway to network %s, which is not this stack's", has),
				Help: "to replace it, first run `openstack router unset --external-gateway " + router + "`",
			}
		}
		return err
	})
	if err != nil || r.Data.Get(borrowed).Bool() {
		return err
	}
	return g.set(ctx, r.ID, fields.Map{"network_id": ir.String(network)})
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
		return cloud.Insist(ctx, longestWait, func() error { return g.set(ctx, r.ID, fields.Map{}) }, http.StatusConflict)
	})
}
