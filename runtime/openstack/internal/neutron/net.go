package neutron

import (
	"context"
	"slices"

	"github.com/hotc-project/hotc/internal/fields"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime/internal/cloud"
	"github.com/hotc-project/hotc/runtime/internal/lookup"
	"github.com/hotc-project/hotc/runtime/provider"
)

type network struct{ object }

// Net provides OS::Neutron::Net and OS::Neutron::ProviderNet.
func Net(c *cloud.Cloud) provider.Provider {
	o := object{cloud: c, key: "network", named: true}
	o.stable = []string{"admin_state_up", "mtu", "name", "port_security_enabled", "qos_policy_id", "tenant_id"}
	o.translate = func(ctx context.Context, _ *provider.Resource, m fields.Map) error {
		m.Drop("dhcp_agent_ids")
		for _, key := range []string{"network_type", "physical_network", "segmentation_id"} {
			m.Rename(key, "provider:"+key)
		}
		m.Rename("router_external", "router:external")
		return lookup.Field(ctx, c, lookup.QoSPolicy, m, "qos_policy", "qos_policy_id")
	}
	o.finish = func(ctx context.Context, r *provider.Resource, _ ir.Value, change provider.Change) error {
		return o.schedule(ctx, r, change, "dhcp_agent_ids", "dhcp")
	}
	return network{o}
}

func (n network) Fetch(ctx context.Context, r *provider.Resource, attribute string) (ir.Value, error) {
	if attribute != "segments" {
		return n.object.Fetch(ctx, r, attribute)
	}
	segments, err := n.api().List(ctx, "/segments", "segments", "network_id", r.ID)
	// The one that came with the network has no name, and is first.
	unnamed := func(segment ir.Value) bool { return segment.Get("name").IsNull() }
	return ir.List(append(fields.Where(segments, unnamed), slices.DeleteFunc(segments, unnamed)...)...), err
}
