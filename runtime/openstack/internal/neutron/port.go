package neutron

import (
	"cmp"
	"context"
	"strconv"

	"github.com/hotc-project/hotc/internal/fields"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime/internal/cloud"
	"github.com/hotc-project/hotc/runtime/internal/lookup"
	"github.com/hotc-project/hotc/runtime/openstack/internal/mark"
	"github.com/hotc-project/hotc/runtime/provider"
)

type port struct{ object }

// Port provides OS::Neutron::Port.
func Port(c *cloud.Cloud) provider.Provider { return newPort(c) }

func newPort(c *cloud.Cloud) port {
	return port{object{
		cloud: c, key: "port", named: true,
		stable: []string{
			"admin_state_up", "allowed_address_pairs", "fixed_ips", "mac_address", "name", "network_id",
			"port_security_enabled", "propagate_uplink_status", "qos_policy_id", "tenant_id",
		},
		translate: func(ctx context.Context, r *provider.Resource, m fields.Map) error {
			if _, ok := m["no_fixed_ips"]; ok {
				m["fixed_ips"] = r.Properties.Get("fixed_ips")
			}
			return translatePort(ctx, c, m)
		},
	}}
}

func translatePort(ctx context.Context, c *cloud.Cloud, m fields.Map) (err error) {
	m.Drop("replacement_policy")
	addresses, _ := m.Take("fixed_ips")
	if none, _ := m.Take("no_fixed_ips"); none.Bool() {
		m["fixed_ips"] = ir.List()
	} else if addresses.Len() > 0 {
		if m["fixed_ips"], err = fixedIPs(ctx, c, addresses, "fixed_ips"); err != nil {
			return err
		}
	}
	if pairs, ok := m["allowed_address_pairs"]; ok {
		m["allowed_address_pairs"] = ir.List(pairs.MapChildren(fields.Compact).Items()...)
	}
	m.ResetTo(fields.Strings("default"), "security_groups")
	if groups, ok := m["security_groups"]; ok {
		if m["security_groups"], err = lookup.IDs(ctx, c, lookup.SecurityGroup, groups, "security_groups"); err != nil {
			return err
		}
	}
	return cmp.Or(
		lookup.Field(ctx, c, lookup.Network, m, "network", "network_id"),
		lookup.Field(ctx, c, lookup.QoSPolicy, m, "qos_policy", "qos_policy_id"),
	)
}

// fixedIPs translates the list of subnets and addresses at a path.
func fixedIPs(ctx context.Context, c *cloud.Cloud, list ir.Value, path ...string) (ir.Value, error) {
	var items []ir.Value
	for i, item := range list.Items() {
		m := fields.Of(item)
		if err := lookup.Field(ctx, c, lookup.Subnet, m, "subnet", "subnet_id", append(path, strconv.Itoa(i))...); err != nil {
			return ir.Null(), err
		}
		items = append(items, m.Value())
	}
	return ir.List(items...), nil
}

func (p port) Fetch(ctx context.Context, r *provider.Resource, attribute string) (ir.Value, error) {
	switch attribute {
	case "subnets":
		return SubnetsOf(ctx, p.cloud, r.Attributes)
	case "network":
		return NetworkOf(ctx, p.cloud, r.Attributes)
	}
	return p.object.Fetch(ctx, r, attribute)
}

// SubnetsOf returns the subnet of each address of a port.
func SubnetsOf(ctx context.Context, c *cloud.Cloud, port ir.Value) (ir.Value, error) {
	var subnets []ir.Value
	for _, address := range port.Get("fixed_ips").Items() {
		subnet, err := c.Service(cloud.Network).Show(ctx, cloud.Path("subnets", address.Get("subnet_id").Text()), "subnet")
		if err != nil {
			return ir.Null(), err
		}
		subnets = append(subnets, mark.Strip(subnet))
	}
	return ir.List(subnets...), nil
}

// NetworkOf returns the network of a port.
func NetworkOf(ctx context.Context, c *cloud.Cloud, port ir.Value) (ir.Value, error) {
	network, err := c.Service(cloud.Network).Show(ctx, cloud.Path("networks", port.Get("network_id").Text()), "network")
	return mark.Strip(network), err
}
