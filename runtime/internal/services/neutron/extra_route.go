package neutron

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/netip"
	"slices"
	"strings"

	"github.com/hotc-project/hotc/internal/fields"
	"github.com/hotc-project/hotc/internal/types/trait"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime/internal/cloud"
	"github.com/hotc-project/hotc/runtime/internal/lookup"
	"github.com/hotc-project/hotc/runtime/internal/services/mark"
	"github.com/hotc-project/hotc/runtime/provider"
)

// routes provides the two types that add routes to a router. The router's id
// starts the resource's.
type routes struct {
	link
	// property names the router.
	property string
	request  *trait.Request
	// inID names the properties that follow the router in the resource's id, as in Heat.
	inID []string
}

// of returns the routes that properties ask for.
func (x routes) of(properties ir.Value) []ir.Value {
	return x.request.Create(trait.Input{Properties: properties})["routes"].Items()
}

// routeText spells a route as Neutron would, which matters for IPv6.
func routeText(route ir.Value) string {
	destination, nexthop := route.Get("destination").Text(), route.Get("nexthop").Text()
	if prefix, err := netip.ParsePrefix(destination); err == nil {
		destination = prefix.String()
	}
	if address, err := netip.ParseAddr(nexthop); err == nil {
		nexthop = address.String()
	}
	return destination + " via " + nexthop
}

// without returns the routes that are not among the others.
func without(list, others []ir.Value) []ir.Value {
	known := map[string]bool{}
	for _, route := range others {
		known[routeText(route)] = true
	}
	return fields.Where(list, func(route ir.Value) bool { return !known[routeText(route)] })
}

func (x routes) current(ctx context.Context, id string) ([]ir.Value, error) {
	id, _, _ = strings.Cut(id, ":")
	router, err := newRouter(x.cloud).Show(ctx, id)
	return router.Get("routes").Items(), goneUnless(!router.IsNull(), err)
}

// refuseForeign refuses routes that someone else has added, since they would go with this resource.
func (x routes) refuseForeign(ctx context.Context, id string, wanted []ir.Value) error {
	current, err := x.current(ctx, id)
	if errors.Is(err, provider.ErrGone) {
		return provider.Invalid(x.property, "there is no such router")
	}
	if taken := without(wanted, without(wanted, current)); len(taken) > 0 {
		return fmt.Errorf("the router has a route to %s already", routeText(taken[0]))
	}
	return err
}

// change removes and adds routes. Where Neutron lacks the atomic calls it
// writes the whole list, and then only this run's writers take turns.
func (x routes) change(ctx context.Context, id string, remove, add []ir.Value) (err error) {
	router, _, _ := strings.Cut(id, ":")
	defer x.cloud.Turn("routes of " + router)()
	atomic := func(action string, list []ir.Value) {
		if len(list) > 0 && err == nil {
			_, err = x.api().Put(ctx, cloud.Path("routers", router, action), fields.Map{"routes": ir.List(list...)}.In("router"))
		}
	}
	atomic("remove_extraroutes", remove)
	atomic("add_extraroutes", add)
	if !cloud.HasStatus(err, http.StatusNotFound) {
		return err
	}
	current, err := x.current(ctx, id)
	if err != nil {
		return err
	}
	list := slices.Concat(without(current, slices.Concat(remove, add)), add)
	_, err = newRouter(x.cloud).put(ctx, router, fields.Map{"routes": ir.List(list...)})
	return err
}

func (x routes) idOf(ctx context.Context, r *provider.Resource) (string, error) {
	router, err := lookup.ID(ctx, x.cloud, lookup.Router, r.Properties.Get(x.property), x.property)
	id := router.Text()
	for _, name := range x.inID {
		id += ":" + r.Properties.Get(name).Text()
	}
	return id, err
}

func (x routes) Create(ctx context.Context, r *provider.Resource) error {
	id, err := x.idOf(ctx, r)
	if err != nil {
		return err
	}
	wanted := x.of(r.Properties)
	if err := mark.Claim(ctx, r, id, func() error { return x.refuseForeign(ctx, id, wanted) }); err != nil {
		return err
	}
	return x.change(ctx, id, nil, wanted)
}

func (x routes) Read(ctx context.Context, r *provider.Resource) error {
	current, err := x.current(ctx, r.ID)
	return goneUnless(x.remains(r, current), err)
}

// remains takes a set for gone only when none of its routes is left, so that making
// it again meets none of them.
func (x routes) remains(r *provider.Resource, current []ir.Value) bool {
	wanted := x.of(r.Properties)
	return len(wanted) == 0 || r.Data.Get(changing).Len() > 0 || len(without(wanted, current)) < len(wanted)
}

// changing is the key of Data for all the routes that a set may have on the
// router while an update is unfinished.
const changing = "changing"

// owned returns the routes of the properties, and those of unfinished updates.
func (x routes) owned(r *provider.Resource, properties ir.Value) []ir.Value {
	return slices.Concat(x.of(properties), without(r.Data.Get(changing).Items(), x.of(properties)))
}

func (x routes) Update(ctx context.Context, r *provider.Resource, c provider.Change) error {
	wanted, own := x.of(r.Properties), x.owned(r, c.Before)
	if err := x.refuseForeign(ctx, r.ID, without(wanted, own)); err != nil {
		return err
	}
	if err := r.Remember(ctx, changing, ir.List(slices.Concat(own, without(wanted, own))...)); err != nil {
		return err
	}
	if err := x.change(ctx, r.ID, without(own, wanted), wanted); err != nil {
		return err
	}
	r.Data = r.Data.Without(changing)
	return nil
}

func (x routes) Delete(ctx context.Context, r *provider.Resource) error {
	return mark.Release(r, func() error { return x.change(ctx, r.ID, x.owned(r, r.Properties), nil) })
}
