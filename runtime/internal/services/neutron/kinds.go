package neutron

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/hotc-project/hotc/internal/fields"
	types "github.com/hotc-project/hotc/internal/types/neutron"
	"github.com/hotc-project/hotc/internal/types/nova"
	"github.com/hotc-project/hotc/internal/types/trait"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime/internal/cloud"
	"github.com/hotc-project/hotc/runtime/internal/lookup"
	"github.com/hotc-project/hotc/runtime/internal/services/mark"
	"github.com/hotc-project/hotc/runtime/provider"
)

// Providers returns the provider of each type whose objects are Neutron's.
func Providers(c *cloud.Cloud, stack provider.Stack) map[string]provider.Provider {
	net := network{object{cloud: c, request: types.NetRequest, agents: "dhcp", stable: []string{
		"admin_state_up", "mtu", "name", "port_security_enabled", "qos_policy_id", "tenant_id",
	}}}
	ports := newPort(c)
	ports.stack, ports.shared = stack, DevicePorts
	all := map[string]provider.Provider{
		types.Net: net, types.ProviderNet: net, types.Port: ports, types.Router: newRouter(c), types.FloatingIP: newFloatingIP(c),
		types.Subnet: subnet{object{cloud: c, stack: stack, request: types.SubnetRequest, stable: []string{
			"allocation_pools", "cidr", "dns_nameservers", "enable_dhcp", "gateway_ip", "host_routes", "ip_version", "name", "network_id", "tenant_id",
		}}},
		types.SecurityGroup:         newSecurityGroup(c, stack),
		types.SecurityGroupRule:     groupRule{newRule(c, stack)},
		types.RouterGateway:         routerGateway{link{c}, stack},
		types.RouterInterface:       routerInterface{link{c}, stack},
		types.ExtraRoute:            routes{link{c}, "router_id", types.RouteRequest, []string{"destination", "nexthop"}},
		types.ExtraRouteSet:         routes{link{c}, "router", types.RouteSetRequest, nil},
		types.FloatingIPAssociation: association{link{c}, stack, "floatingip_id", namedPort},
		nova.FloatingIPAssociation:  association{link{c}, stack, "floating_ip", firstPort},
		nova.FloatingIP:             poolIP{object{cloud: c, request: nova.PoolRequest, stable: newFloatingIP(c).stable}},

		types.Trunk: newTrunk(c, stack), types.FloatingIPPortForward: newForward(c),
		types.QoSPolicy:    object{cloud: c, request: types.PolicyRequest, collection: qosPolicies},
		types.SubnetPool:   object{cloud: c, request: types.PoolRequest},
		types.Segment:      object{cloud: c, request: types.SegmentRequest, filter: "network_id"},
		types.AddressScope: object{cloud: c, request: types.ScopeRequest, filter: "name", bare: true, stack: stack},
		types.RBACPolicy:   object{cloud: c, request: types.RBACRequest, filter: "object_id", bare: true, stack: stack},
	}
	for _, name := range types.QoSRules() {
		all[name] = part{object{cloud: c, request: trait.Defined()[name].Request, bare: true, stack: stack}, "policy", lookup.QoSPolicy, qosPolicies}
	}
	return all
}

const qosPolicies = "/qos/policies"

func newRouter(c *cloud.Cloud) object {
	return object{cloud: c, request: types.RouterRequest, agents: "l3", stable: []string{"admin_state_up", "name", "tenant_id"}}
}

func newFloatingIP(c *cloud.Cloud) object {
	return object{cloud: c, request: types.FloatingIPRequest, stable: []string{"floating_ip_address", "floating_network_id", "tenant_id"}}
}

func newRule(c *cloud.Cloud, stack provider.Stack) object {
	o := object{cloud: c, request: types.RuleRequest, stack: stack, shared: ownGroupsRules}
	o.amend = o.readRule
	return o
}

func newPort(c *cloud.Cloud) port {
	return port{object{cloud: c, request: types.PortRequest, stable: []string{
		"admin_state_up", "allowed_address_pairs", "fixed_ips", "mac_address", "name", "network_id",
		"port_security_enabled", "propagate_uplink_status", "qos_policy_id", "tenant_id",
	}}}
}

type network struct{ object }

func (n network) Fetch(ctx context.Context, r *provider.Resource, attribute string) (ir.Value, error) {
	if attribute != "segments" {
		return n.object.Fetch(ctx, r, attribute)
	}
	segments, err := n.api().List(ctx, "/segments", "segments", "network_id", r.ID)
	// The one that came with the network has no name, and is first.
	unnamed := func(segment ir.Value) bool { return segment.Get("name").IsNull() }
	return ir.List(append(fields.Where(segments, unnamed), slices.DeleteFunc(segments, unnamed)...)...), err
}

type port struct{ object }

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

// A poolIP is the retired OS::Nova::FloatingIP, which is Neutron's under other names.
type poolIP struct{ object }

func (p poolIP) Create(ctx context.Context, r *provider.Resource) error {
	if !r.Properties.Get("pool").Truthy() {
		external, err := p.api().List(ctx, "/networks", "networks", "router:external", "true")
		if err != nil || len(external) != 1 {
			return cmp.Or(err, fmt.Errorf("the cloud has %d external networks, so pool must name one", len(external)))
		}
		r.Properties = r.Properties.With("pool", external[0].Get("id"))
	}
	return p.object.Create(ctx, r)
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
