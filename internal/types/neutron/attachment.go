package neutron

import (
	"net/netip"
	"slices"

	"github.com/hotc-project/hotc/internal/types/accept"
	"github.com/hotc-project/hotc/ir"
)

// An Attachment is a request for an address on a network. Any of its fields may be left out.
type Attachment struct {
	Network, Subnet, Address accept.Field
	// Needed is set if the request fails on a network with no subnet, even when it names no address.
	Needed bool
}

var attachers = map[string]func(accept.Field) []Attachment{}

// Attaches says which addresses a type asks for, and adds the checks of them. It is meant for a package variable.
func Attaches(service, typeName string, attachments func(properties accept.Field) []Attachment) bool {
	attachers[typeName], takers.Types = attachments, append(takers.Types, typeName)
	return accept.Define(service, typeName, checkAttachments)
}

// AttachingTypes returns the types that ask for addresses. The list must not be changed.
func AttachingTypes() []string { return takers.Types }

// Attachments returns those of a resource of one of these types.
func Attachments(properties accept.Field) []Attachment {
	return attachers[properties.Resource.Type](properties)
}

func listedAttachments(network, fixed field) (all []Attachment) {
	for _, ip := range fixed.Elements() {
		all = append(all, Attachment{Network: network, Subnet: ip.FirstOf("subnet", "subnet_id"), Address: ip.Key("ip_address")})
	}
	return all
}

// ranges returns the stack's subnets that the address may come from, and whether there are no others.
// See rangesOn for holding.
func (a Attachment) ranges(s *accept.Stack, holding netip.Addr) (ranges []Range, complete bool) {
	if r, isNew := rangeAt(s, a.Subnet); isNew {
		return []Range{r}, true
	}
	if filled(a.Subnet) != ir.No {
		return nil, false
	}
	ip := Address(a.Address.Value)
	if !ip.IsValid() {
		return rangesOn(s, a.Network, holding)
	}
	ranges, complete = rangesOn(s, a.Network, ip)
	return slices.DeleteFunc(ranges, func(r Range) bool { return r.Prefix.IsValid() && !r.Prefix.Contains(ip) }), complete
}

func checkAttachments(c *accept.Check) {
	for _, a := range Attachments(c.Field) {
		switch ranges, complete := a.ranges(c.Stack, netip.Addr{}); {
		case !complete:
		case len(ranges) == 0:
			checkWithoutRange(c, a)
		case areDifferent(c.Stack, a.Network, ranges[0].Key("network"), networkTypes...):
			own := ranges[0].Key("network")
			c.Refuse(a.Subnet, "subnet %s is on network %s, not on %s",
				c.Name(ranges[0].Resource), describe(c.Stack, own, networkTypes...), describe(c.Stack, a.Network, networkTypes...)).
				Also(a.Network, "the network that is asked for").Also(own, "the subnet's network").
				Under(RuleFixedAddress).Helpf("name a subnet and its own network")
		case len(ranges) > 1:
		case filled(a.Address) == ir.No:
			checkCapacity(c, a, ranges[0])
		default:
			checkAddress(c, a, ranges[0])
		}
	}
}

func checkWithoutRange(c *accept.Check, a Attachment) {
	network, _ := c.Linked(a.Network, networkTypes...)
	switch all, _ := rangesOn(c.Stack, a.Network, netip.Addr{}); {
	case len(all) > 0:
		o := c.Refuse(a.Address, "%s is outside every subnet of network %s", a.Address, c.Name(network.Resource)).
			Under(RuleFixedAddress).Helpf("choose an address in a subnet's range")
		for _, r := range all[:min(len(all), 4)] {
			if c.Together(r.Resource, c.Resource) == ir.Yes {
				o.Also(r.cidr(), "the range of %s", c.Name(r.Resource))
			}
		}
	case a.Needed || Address(a.Address.Value).IsValid():
		c.Refuse(a.Network, "%s needs an address on %s, which has no subnet", c.Name(c.Resource), c.Name(network.Resource)).
			Also(network, "the network is made here").Under(RuleFixedAddress).Helpf("add an %s to the network", Subnet)
	}
}

func checkAddress(c *accept.Check, a Attachment, r Range) {
	switch ip := Address(a.Address.Value); {
	case !ip.IsValid() || !r.Prefix.IsValid():
	case !r.isHost(ip):
		c.Refuse(a.Address, "%s is not a host address of subnet %s, which is %s", a.Address, c.Name(r.Resource), r.cidr()).
			Also(r.cidr(), "the subnet's range").Under(RuleFixedAddress).Helpf("choose an address in the range, other than its first and last")
	case c.Resource.Type == Router && ip == r.Gateway():
		c.Refuse(a.Address, "%s is the gateway of subnet %s, which the router would route to", a.Address, c.Name(r.Resource)).
			Also(r.cidr(), "the subnet's range").Under(RuleFixedAddress).Helpf("choose another address")
	default:
		// Neutron allows the port's own address by EUI-64, and any to a router's port.
		bytes := ip.As16()
		allowed := bytes[11] == 0xff && bytes[12] == 0xfe || c.Resource.Type == Router || filled(Setting(c.Field, "device_owner")) != ir.No
		if mode, derives := r.derivingMode(); derives && !allowed {
			c.Refuse(a.Address, "%s cannot be chosen, since subnet %s derives addresses from the MAC address", a.Address, c.Name(r.Resource)).
				Also(mode, "the mode is given here").Under(RuleFixedAddress).Helpf("leave the address out, or use dhcpv6-stateful")
		}
	}
}

// takers has the resources that leave an address of a subnet to Neutron, once for each address.
var takers = &accept.Index{Enter: func(s *accept.Stack, p field, file func(accept.Key, field)) {
	for _, a := range Attachments(p) {
		if ranges, complete := a.ranges(s, netip.Addr{}); complete && len(ranges) == 1 && filled(a.Address) == ir.No {
			file(keyOf(self(ranges[0].Field)), p)
		}
	}
}}

// checkCapacity counts only what is sure. A DHCP server may take more.
func checkCapacity(c *accept.Check, a Attachment, r Range) {
	room, known := r.capacity()
	if at := a.Subnet; known && c.Used(takers, keyOf(self(r.Field)), func(field) float64 { return 1 }) >= float64(room) {
		if at.IsNull() {
			at = a.Network
		}
		c.Refuse(at, "subnet %s has no free address left for %s: it gives out %d", c.Name(r.Resource), c.Name(c.Resource), room).
			Also(r.FirstOf("allocation_pools", "cidr"), "its addresses").Under(RuleFixedAddress).Helpf("make the range or its allocation pools larger")
	}
}
