package neutron

import (
	"context"
	"fmt"

	"github.com/hotc-project/hotc/internal/fields"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime/internal/cloud"
	"github.com/hotc-project/hotc/runtime/internal/lookup"
	"github.com/hotc-project/hotc/runtime/provider"
)

type poolIP struct{ object }

// PoolIP provides the retired OS::Nova::FloatingIP, which is Neutron's under other names.
func PoolIP(c *cloud.Cloud) provider.Provider {
	o := newFloatingIP(c)
	o.translate = func(ctx context.Context, _ *provider.Resource, m fields.Map) error {
		if err := lookup.Field(ctx, c, lookup.Network, m, "pool", "floating_network_id"); err != nil || len(m) > 0 {
			return err
		}
		external, err := o.api().List(ctx, "/networks", "networks", "router:external", "true")
		if err == nil && len(external) != 1 {
			return fmt.Errorf("the cloud has %d external networks, so pool must name one", len(external))
		}
		m["floating_network_id"] = fields.First(external).Get("id")
		return err
	}
	return poolIP{o}
}

func (p poolIP) Fetch(ctx context.Context, r *provider.Resource, attribute string) (ir.Value, error) {
	switch attribute {
	case "ip":
		return r.Attributes.Get("floating_ip_address"), nil
	case "pool":
		return r.Attributes.Get("floating_network_id"), nil
	}
	return p.object.Fetch(ctx, r, attribute)
}
