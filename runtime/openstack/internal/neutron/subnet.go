package neutron

import (
	"cmp"
	"context"

	"github.com/hotc-project/hotc/internal/fields"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime/internal/cloud"
	"github.com/hotc-project/hotc/runtime/internal/lookup"
	"github.com/hotc-project/hotc/runtime/provider"
)

// Subnet provides OS::Neutron::Subnet.
func Subnet(c *cloud.Cloud) provider.Provider {
	return object{
		cloud: c, key: "subnet", named: true,
		stable: []string{
			"allocation_pools", "cidr", "dns_nameservers", "enable_dhcp", "gateway_ip",
			"host_routes", "ip_version", "name", "network_id", "tenant_id",
		},
		translate: func(ctx context.Context, _ *provider.Resource, m fields.Map) error {
			m.ResetTo(ir.List(), "allocation_pools", "dns_nameservers", "host_routes")
			if gateway, ok := m["gateway_ip"]; ok && (gateway.Text() == "" || gateway.Text() == "~") {
				m["gateway_ip"] = ir.Null() // no gateway, where leaving it out would choose one
			}
			return cmp.Or(
				lookup.Field(ctx, c, lookup.Network, m, "network", "network_id"),
				lookup.Field(ctx, c, lookup.SubnetPool, m, "subnetpool", "subnetpool_id"),
				lookup.Field(ctx, c, lookup.Segment, m, "segment", "segment_id"),
			)
		},
	}
}
