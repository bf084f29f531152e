package neutron

import (
	"cmp"
	"context"

	"github.com/hotc-project/hotc/internal/fields"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime/internal/cloud"
	"github.com/hotc-project/hotc/runtime/internal/lookup"
	"github.com/hotc-project/hotc/runtime/openstack/internal/mark"
	"github.com/hotc-project/hotc/runtime/provider"
)

// Router provides OS::Neutron::Router.
func Router(c *cloud.Cloud) provider.Provider { return newRouter(c) }

func newRouter(c *cloud.Cloud) object {
	o := object{cloud: c, key: "router", named: true, stable: []string{"admin_state_up", "name", "tenant_id"}}
	o.translate = func(ctx context.Context, _ *provider.Resource, m fields.Map) (err error) {
		const property, addresses = "external_gateway_info", "external_fixed_ips"
		m.Drop("l3_agent_id", "l3_agent_ids")
		gateway := fields.Of(m[property])
		if len(gateway) == 0 {
			return nil
		}
		if list, ok := gateway[addresses]; ok {
			gateway[addresses], err = fixedIPs(ctx, c, list, property, addresses)
		}
		err = cmp.Or(err, lookup.Field(ctx, c, lookup.Network, gateway, "network", "network_id", property))
		m[property] = gateway.Value()
		return err
	}
	o.finish = func(ctx context.Context, r *provider.Resource, _ ir.Value, change provider.Change) error {
		return o.schedule(ctx, r, change, "l3_agent_ids", "l3")
	}
	return o
}

// A link provides a type that is no object of its own, but a setting of others.
// Unless it says otherwise, it has no attributes and cannot change.
type link struct{ cloud *cloud.Cloud }

func (l link) api() cloud.Service { return l.cloud.Service(cloud.Network) }

func (link) Update(context.Context, *provider.Resource, provider.Change) error { return nil }

// borrowed is set in the Data of a link that someone else had made already. It
// serves the stack as it is, and outlives it.
const borrowed = "borrowed"

// letGo reports whether a link is to stay when its resource is deleted, and says so.
func letGo(r *provider.Resource) bool {
	stays := r.Data.Get(borrowed).Bool()
	if stays {
		r.Warn("it was there before the stack, so it stays")
	}
	return stays
}

// madeBy reports whether the stack made an object, or the link of it that has this id.
func madeBy(stack provider.Stack, object ir.Value, linkID string) bool {
	if r, ok := stack.Find(fields.ID(object)); ok && mark.On(object, r.Mark) {
		return true
	}
	r, ok := stack.Find(linkID)
	return ok && !r.Data.Get(borrowed).Bool()
}

// goneUnless is the result of a Read that looked for a link.
func goneUnless(present bool, err error) error {
	if err == nil && !present {
		return provider.ErrGone
	}
	return err
}
