package neutron

import (
	"net/netip"
	"slices"

	"github.com/hotc-project/hotc/internal/types/accept"
	"github.com/hotc-project/hotc/ir"
)

var _ = defineChecks(Subnet, SubnetRequest, accept.LookedUp("network", "subnetpool", "segment"),
	checkVersions, checkRange, checkModes, checkPools, checkFromPool, checkNetworkOverlap, checkSiblings, checkSubnetLimits)

func misfit(c *accept.Check, at field, format string, args ...any) *accept.Objection {
	return c.Refuse(at, format, args...).Under(RuleSubnetLayout)
}

func checkVersions(c *accept.Check) {
	r := RangeOf(c.Field)
	if !r.Prefix.IsValid() {
		return // Zed checks none of this for a subnet from a pool
	}
	cidr, declared, actual := r.cidr(), Setting(c.Field, "ip_version"), version(r.Prefix.Addr())
	if r.version() != 0 && r.version() != actual {
		o := misfit(c, cidr, "cidr %s is an IPv%d range, but ip_version is %s", cidr, actual, declared).Helpf("set ip_version to %d", actual)
		if declared.Trail() != nil {
			o.Also(declared, "the version is given here")
		}
		return
	}
	addresses := append(Setting(c.Field, "dns_nameservers").Elements(), Setting(c.Field, "gateway_ip"))
	for _, route := range Setting(c.Field, "host_routes").Elements() {
		addresses = append(addresses, route.Key("destination"), route.Key("nexthop"))
	}
	for _, f := range addresses {
		if ip := startOf(f); ip.IsValid() && version(ip) != actual {
			misfit(c, f, "%s %s is IPv%d, in an IPv%d subnet", f.Label(), f, version(ip), actual).
				Also(cidr, "the subnet's range").Helpf("use an address of the subnet's IP version")
			return
		}
	}
}

// checkRange sees whether the range can hold the gateway and a DHCP server.
func checkRange(c *accept.Check) {
	r := RangeOf(c.Field)
	first, cidr, gateway, dhcp := r.Prefix.Addr(), r.cidr(), Setting(c.Field, "gateway_ip"), r.HasDHCP() == ir.Yes
	switch ip := Address(gateway.Value); {
	case !r.Prefix.IsValid():
	case r.Prefix.Bits() == 0:
		misfit(c, cidr, "cidr %s is every address", cidr).Helpf("give the subnet a range of its own, such as 192.168.0.0/24")
	case dhcp && first.BitLen()-r.Prefix.Bits() < 2:
		misfit(c, cidr, "cidr %s is too small for DHCP", cidr).Helpf("use a larger range, or set enable_dhcp to false")
	case dhcp && (first.IsMulticast() && LastOf(r.Prefix).IsMulticast() || first.IsLoopback() || first.Is4() && first.IsUnspecified()):
		misfit(c, cidr, "cidr %s is not a range for hosts, so it cannot have DHCP", cidr).Helpf("use a private range, such as 192.168.0.0/24")
	case r.Prefix.Contains(ip) && !r.isHost(ip):
		misfit(c, gateway, "gateway_ip %s is the network or broadcast address of %s", gateway, cidr).
			Also(cidr, "the subnet's range").Helpf("use a host's address, or leave gateway_ip out")
	}
}

func checkModes(c *accept.Check) {
	const eui64 = 64
	r := RangeOf(c.Field)
	if !r.Prefix.Addr().Is6() {
		return
	}
	for _, key := range []string{"ipv6_address_mode", "ipv6_ra_mode"} {
		if mode := Setting(c.Field, key); filled(mode) == ir.Yes && r.HasDHCP() == ir.No {
			misfit(c, mode, "%s needs enable_dhcp, even for SLAAC", key).
				Also(Setting(c.Field, "enable_dhcp"), "it is turned off here").Helpf("remove enable_dhcp, or both modes")
			return
		}
	}
	if mode, derives := r.derivingMode(); derives && r.Prefix.Bits() != eui64 {
		misfit(c, r.cidr(), "cidr %s is not a /64, which %s needs", r.cidr(), mode).
			Also(mode, "the mode is given here").Helpf("use a /64, or dhcpv6-stateful")
	}
}

func checkPools(c *accept.Check) {
	r := RangeOf(c.Field)
	pools, _ := r.pools()
	if !r.Prefix.IsValid() || slices.ContainsFunc(pools, func(p pool) bool { return !checkPool(c, r, p) }) {
		return
	}
	slices.SortStableFunc(pools, func(a, b pool) int { return a.start.Compare(b.start) })
	for i := 1; i < len(pools); i++ {
		if before, p := pools[i-1], pools[i]; !before.end.Less(p.start) {
			misfit(c, p.field, "the allocation pools %s and %s overlap", before, p).Also(before.field, "the other pool").Helpf("join them, or move one")
			return
		}
	}
}

// checkPool reports whether one pool is sound.
func checkPool(c *accept.Check, r Range, p pool) bool {
	cidr, gateway := r.cidr(), r.Gateway()
	for _, bound := range []field{p.Key("start"), p.Key("end")} {
		if ip := Address(bound.Value); !r.isHost(ip) || ip.Is6() && ip == r.Prefix.Addr() {
			misfit(c, bound, "the allocation pool %s reaches outside the host addresses of %s", p, cidr).
				Also(cidr, "the subnet's range").Helpf("move the pool into the range, or leave allocation_pools out")
			return false
		}
	}
	switch given := Setting(r.Field, "gateway_ip"); {
	case p.end.Less(p.start):
		misfit(c, p.field, "the allocation pool %s ends before it starts", p).Helpf("swap start and end")
	case !gateway.IsValid() || gateway.Less(p.start) || p.end.Less(gateway):
		return true
	case !Address(given.Value).IsValid():
		misfit(c, p.Key("start"), "the allocation pool %s contains the gateway, which by default is the first host address", p).
			Also(cidr, "the subnet's range").Helpf("start the pool one address later, or set gateway_ip")
	default:
		misfit(c, p.Key("start"), "the allocation pool %s contains the gateway %s", p, given).Also(given, "the gateway").Helpf("move the gateway or the pool")
	}
	return false
}

// checkSiblings holds a subnet to the others of its network, which must agree in their subnet pools and in having segments.
func checkSiblings(c *accept.Check) {
	r, network, segment := RangeOf(c.Field), c.Key("network"), c.Key("segment")
	if p, isNew := c.Linked(segment, Segment); isNew && areDifferent(c.Stack, p.Key("network"), network, networkTypes...) {
		c.Refuse(segment, "segment %s belongs to another network than the subnet", c.Name(p.Resource)).
			Also(p.Key("network"), "the segment's network").Helpf("name a segment of the subnet's network")
		return
	}
	siblings, _ := rangesOn(c.Stack, network, netip.Addr{})
	for _, other := range siblings {
		switch {
		case !c.Follows(other.Resource):
			return
		case other.Resource.Address == c.Resource.Address || filled(c.Key("value_specs")) != ir.No || filled(other.Key("value_specs")) != ir.No:
		case r.version() != 0 && r.version() == other.version() && poolsDiffer(c.Stack, c.Key("subnetpool"), other.Key("subnetpool")):
			c.Refuse(c.FirstOf("subnetpool", "cidr"), "%s and %s are on one network, but do not come from the same subnet pool", c.Name(other.Resource), c.Name(c.Resource)).
				Also(other.FirstOf("subnetpool", "cidr"), "the other subnet").Helpf("take both from one pool, or neither")
			return
		case isOneSided(segment, other.Key("segment")):
			c.Refuse(c.FirstOf("segment", "network"), "%s and %s are on one network, but only one of them has a segment", c.Name(other.Resource), c.Name(c.Resource)).
				Also(other.FirstOf("segment", "network"), "the other subnet").Helpf("give every subnet of the network a segment, or none")
			return
		}
	}
}

// areDifferent reports whether two fields refer to two resources of the stack.
func areDifferent(s *accept.Stack, a, b field, types ...string) bool {
	first, hasFirst := s.Linked(a, types...)
	second, hasSecond := s.Linked(b, types...)
	return hasFirst && hasSecond && first.Resource.Address != second.Resource.Address
}

func isOneSided(a, b field) bool {
	return filled(a) != ir.Maybe && filled(b) != ir.Maybe && filled(a) != filled(b)
}

// poolsDiffer allows for two pools of one address scope, which count as one.
func poolsDiffer(s *accept.Stack, a, b field) bool {
	if !areDifferent(s, a, b, SubnetPool) {
		return isOneSided(a, b)
	}
	first, _ := s.Linked(a, SubnetPool)
	second, _ := s.Linked(b, SubnetPool)
	a, b = first.Key("address_scope"), second.Key("address_scope")
	return filled(a) == ir.No || filled(b) == ir.No || areDifferent(s, a, b, AddressScope)
}

func checkSubnetLimits(c *accept.Check) {
	const smallestIPv6MTU = 1280
	doubtLength(c, Setting(c.Field, "dns_nameservers"), 5, "max_dns_nameservers")
	doubtLength(c, Setting(c.Field, "host_routes"), 20, "max_subnet_host_routes")
	if network, isNew := c.Linked(c.Key("network"), networkTypes...); isNew && RangeOf(c.Field).version() == 6 {
		if mtu, known := whole(Setting(network, "mtu")); known && mtu > 0 && mtu < smallestIPv6MTU {
			c.Doubt(c.Key("network"), "IPv6 needs an MTU of %d, and network %s has less", smallestIPv6MTU, c.Name(network.Resource)).
				Also(Setting(network, "mtu"), "the network's MTU").Causes("newer releases refuse the subnet, and on older ones it carries no traffic")
		}
	}
}
