package neutron

import (
	"fmt"

	"github.com/hotc-project/hotc/internal/types/trait"
	"github.com/hotc-project/hotc/ir"
)

// FloatingIPID is the type of a property that takes a floating IP's id, and not its address.
var FloatingIPID = trait.IDOf("neutron.floatingip")

var (
	aNetwork = trait.IDOf("neutron.network")
	aSubnet  = trait.IDOf("neutron.subnet")
	aPort    = trait.IDOf("neutron.port")
	fixedIPs = trait.ListOf(trait.Fields(map[string]*ir.Type{"ip_address": trait.Address, "subnet_id": aSubnet}))
)

// IsNetwork reports whether a type's reference is a network's id.
func IsNetwork(typeName string) bool { return typeName == Net || typeName == ProviderNet }

var netShape = trait.Shapes(map[string]*ir.Type{"subnets": trait.ListOf(aSubnet), "admin_state_up": trait.Boolean})

var portShapes = map[string]*ir.Type{
	"fixed_ips": fixedIPs, "mac_address": trait.MAC, "network_id": aNetwork, "admin_state_up": trait.Boolean,
	"allowed_address_pairs": trait.ListOf(trait.Fields(map[string]*ir.Type{"ip_address": trait.AddressOrRange, "mac_address": trait.MAC})),
	"dns_assignment":        trait.ListOf(trait.Fields(map[string]*ir.Type{"fqdn": trait.Text, "hostname": trait.Text, "ip_address": trait.Address})),
	"security_groups":       trait.ListOf(trait.IDOf(securityGroup)),
	"subnets":               trait.ListOf(ir.MapType.Plain()),
}

func portShape(attribute string, properties ir.Value) *ir.Type {
	if attribute == "allowed_address_pairs" {
		return trait.NoLongerThan(asSent(properties, attribute), portShapes[attribute])
	}
	return portShapes[attribute]
}

var subnetShapes = map[string]*ir.Type{
	"cidr": trait.Range, "network_id": aNetwork, "ip_version": ir.IntegerType.Plain(), "enable_dhcp": trait.Boolean,
	"allocation_pools": trait.ListOf(trait.Fields(map[string]*ir.Type{"start": trait.Address, "end": trait.Address})),
	"host_routes":      trait.ListOf(trait.Fields(map[string]*ir.Type{"destination": trait.Range, "nexthop": trait.Address})),
	"dns_nameservers":  trait.ListOf(trait.Address),
}

func subnetShape(attribute string, properties ir.Value) *ir.Type {
	switch given := asSent(properties, attribute); {
	case attribute == "gateway_ip" && (given.IsNull() || given.Truthy() && given.Text() != "~"):
		return trait.Address
	case (attribute == "host_routes" || attribute == "dns_nameservers" || attribute == "allocation_pools") && given.Len() > 0: // else the cloud may choose
		return trait.NoLongerThan(given, subnetShapes[attribute])
	}
	return subnetShapes[attribute]
}

var gatewayInfo = trait.Fields(map[string]*ir.Type{
	"network_id": aNetwork, "external_fixed_ips": fixedIPs, "enable_snat": ir.AnyType.Plain(), "qos_policy_id": ir.AnyType.Plain(),
})

func routerShape(attribute string, properties ir.Value) *ir.Type {
	switch {
	case attribute == "admin_state_up":
		return trait.Boolean
	case attribute == "external_gateway_info" && properties.Get(attribute).Truthy():
		return gatewayInfo
	}
	return nil
}

func floatingIPShape(attribute string, properties ir.Value) *ir.Type {
	port := properties.Get("port_id")
	switch hasPort := port.Truthy() || port.Referent() != ""; {
	case attribute == "floating_ip_address", attribute == "fixed_ip_address" && hasPort:
		return trait.Address
	case attribute == "floating_network_id":
		return aNetwork
	case attribute == "port_id" && hasPort:
		return aPort
	}
	return nil
}

// asSent returns a property, or what value_specs puts in its place. For an external resource it is unknown.
func asSent(properties ir.Value, name string) ir.Value {
	if properties.Len() == 0 {
		return ir.Unknown(ir.AnyType.Plain())
	}
	if v := properties.Get("value_specs", name); !v.IsNull() {
		return v
	}
	return properties.Get(name)
}

// missesAddress judges an index into a port's fixed_ips. A port gets the addresses that it
// asks for, or else one. It gets more only from subnets of IPv6.
func missesAddress(r trait.Reading) *trait.Miss {
	if r.Attribute != "fixed_ips" || r.Key.Kind() != ir.IntKind {
		return nil
	}
	if r.Properties.Get("no_fixed_ips").Bool() {
		return &trait.Miss{Reason: "the port has no_fixed_ips", Help: "remove no_fixed_ips", Certain: true}
	}
	asked, network := asSent(r.Properties, "fixed_ips"), r.Properties.Get("network")
	count := int64(max(1, asked.Len()))
	if asked.IsHole() || -count <= r.Key.Int() && r.Key.Int() < count {
		return nil
	}
	hasSubnet := false
	for _, subnet := range r.Beside(network, Subnet) {
		on := ir.Compare(subnet.Get("network"), network)
		if other, _ := r.Linked(subnet.Get("network")); (on == ir.Yes || other == "") && subnet.Get("ip_version").Int() != 4 {
			return nil
		}
		hasSubnet = hasSubnet || on == ir.Yes
	}
	if !hasSubnet {
		return nil
	}
	return &trait.Miss{Reason: fmt.Sprintf("the port's last address has the index %d", count-1), Help: "indexes start at 0"}
}
