package neutron

import (
	"net"
	"slices"

	"github.com/hotc-project/hotc/internal/fields"
	"github.com/hotc-project/hotc/internal/types/trait"
	"github.com/hotc-project/hotc/ir"
)

var Port = trait.Define(&trait.Type{
	Name:    "OS::Neutron::Port",
	Request: PortRequest,
	Kind:    "neutron.port", Noun: "port", Quota: "port",
	Figure: trait.Figure{PartOf: []string{"network", "fixed_ips.subnet"}},
	Evaluation: trait.Evaluation{
		IsPort: true,
		Waits:  []trait.Wait{{For: Subnet, Own: NetworkField.Alone, Theirs: NetworkField.Alone, Why: "Heat makes a port wait for the subnets of its network"}},
		Shape:  portShape, Misses: missesAddress,
	},
	Heat: trait.Heat{
		Prepares: trait.Unaddressed, Unshown: []string{"device_id", "device_owner", "status"},
		Idle: func(properties ir.Value) ir.Value { return properties.Without("replacement_policy") },
	},
	Names:    []trait.Name{{Property: "security_groups", Kind: "neutron.security_group"}},
	Update:   updatePort,
	Handover: &trait.Handover{Property: "fixed_ips", Needed: asksForAddress},
	Occupies: fixedAddresses, Exclusive: true,
	Attributes: []trait.Attribute{
		{Name: "fixed_ips", ChangedBy: []string{"fixed_ips", "no_fixed_ips"}},
		{Name: "subnets", ChangedBy: []string{"fixed_ips", "no_fixed_ips"}},
		{Name: "security_groups", ChangedBy: []string{"security_groups", "port_security_enabled"}},
	},
})

var PortRequest = request("port", trait.Mappings{
	"name": {Named: true}, "network": networkID, "qos_policy": qosPolicy, "replacement_policy": {Apart: true},
	"fixed_ips":             {Within: trait.Mappings{"subnet": subnetID}, Omit: trait.IsEmpty, Adds: IsDerived},
	"allowed_address_pairs": {Within: trait.Mappings{}, Reset: ir.List()},
	"security_groups":       {Names: securityGroup, Reset: fields.Strings("default")},
}, func(_ trait.Input, m fields.Map) {
	if m.Take("no_fixed_ips").Bool() {
		m["fixed_ips"] = ir.List()
	}
})

// IsDerived reports whether an entry of fixed_ips has an IPv6 address that is made from the MAC
// address. Neutron gives a port one on each subnet that works so.
func IsDerived(fixed ir.Value) bool {
	ip := net.ParseIP(fixed.Get("ip_address").Text())
	return ip != nil && ip.To4() == nil && ip[11] == 0xff && ip[12] == 0xfe
}

func updatePort(c trait.Change) (e trait.Effect) {
	if c.Says("replacement_policy", "REPLACE_ALWAYS") {
		e.Replaces = []string{"replacement_policy"}
	}
	return e
}

// asksForAddress reports whether the new port chooses an address, which the old
// one may have been given by chance.
func asksForAddress(_, after ir.Value) bool {
	wanted := after.Get("fixed_ips")
	return wanted.IsHole() || slices.ContainsFunc(wanted.Items(), func(fixed ir.Value) bool {
		return fixed.IsHole() || !fixed.Get("ip_address").IsNull()
	})
}

func fixedAddresses(properties ir.Value) (all []trait.Seat) {
	for _, fixed := range properties.Get("fixed_ips").Items() {
		all = append(all, AddressSeat("fixed_ips", fixed.Get("ip_address"), NetworkField.In(properties), subnetField.In(fixed)))
	}
	return all
}

// AddressSeat is a fixed address on a network, or on a subnet if no network is named.
func AddressSeat(property string, address, network, subnet ir.Value) trait.Seat {
	if network.IsNull() {
		network = subnet
	}
	return trait.Seat{Kind: "fixed address", Property: property, Values: []ir.Value{address, network}}
}
