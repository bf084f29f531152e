package neutron

import (
	"encoding/binary"
	"fmt"
	"iter"
	"math"
	"net/netip"
	"strings"

	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/types/accept"
	"github.com/hotc-project/hotc/internal/types/trait"
	"github.com/hotc-project/hotc/ir"
)

// A Range is a subnet of the stack, by its properties.
type Range struct {
	accept.Field
	Prefix netip.Prefix // not valid when it is not known
}

// RangeOf reads a subnet's properties.
func RangeOf(properties accept.Field) Range {
	prefix, _ := netip.ParsePrefix(Setting(properties, "cidr").Text())
	return Range{properties, prefix.Masked()}
}

func (r Range) cidr() field { return Setting(r.Field, "cidr") }

// Address returns a value's IP address, which is not valid unless it is known.
func Address(v ir.Value) netip.Addr {
	if ip, err := netip.ParseAddr(v.Text()); err == nil && ip.Zone() == "" {
		return ip
	}
	return netip.Addr{}
}

// startOf returns the address that a range or an address is written with.
func startOf(f field) netip.Addr {
	text, _, _ := strings.Cut(f.Text(), "/")
	return Address(ir.String(text))
}

func version(ip netip.Addr) int64 {
	if ip.Is4() {
		return 4
	}
	return 6
}

// version is 0 if it is not known.
func (r Range) version() int64 {
	n, _ := whole(Setting(r.Field, "ip_version"))
	return n
}

// IsAuto reports whether a gateway_ip is the word that leaves the choice to Neutron, as Heat takes it from 2026.1 on.
func IsAuto(gateway ir.Value) bool { return gateway.Text() == "auto" }

func updateSubnet(c trait.Change) (e trait.Effect) {
	if c.Has("gateway_ip") && IsAuto(c.After.Get("gateway_ip")) {
		e.Refusals = []trait.Refusal{{Property: "gateway_ip", Reason: "Neutron chooses a gateway only for a new subnet, so auto cannot be set later"}}
	}
	return e
}

// lacksGateway reports whether the subnet asks for none.
func (r Range) lacksGateway() bool {
	if given, has := r.Get("value_specs").Lookup("gateway_ip"); has {
		return given.IsNull()
	}
	given := Setting(r.Field, "gateway_ip")
	return given.Kind() == ir.StringKind && (given.Text() == "" || given.Text() == "~")
}

// Gateway returns the subnet's gateway, which is not valid if there is none or it is not known.
func (r Range) Gateway() netip.Addr {
	switch given := Setting(r.Field, "gateway_ip"); {
	case !r.Prefix.IsValid() || r.lacksGateway():
		return netip.Addr{}
	case !given.IsNull() && !IsAuto(given.Value):
		return Address(given.Value)
	case r.Prefix.Addr().Is4():
		return r.Prefix.Addr().Next()
	}
	return r.Prefix.Addr()
}

// HasDHCP says whether the subnet has it.
func (r Range) HasDHCP() ir.Truth { return accept.Flag(Setting(r.Field, "enable_dhcp").Value) }

// isHost reports whether Neutron lets a port of the subnet have the address. In
// IPv4 it keeps back the first and the last, unless there are no others.
func (r Range) isHost(ip netip.Addr) bool {
	const pointToPoint = 31
	if !r.Prefix.Contains(ip) {
		return false
	}
	return ip.Is6() || r.Prefix.Bits() >= pointToPoint || ip != r.Prefix.Addr() && r.Prefix.Contains(ip.Next())
}

// derivingMode returns the IPv6 mode by which the subnet makes addresses from MAC addresses, if it does.
func (r Range) derivingMode() (mode field, derives bool) {
	for _, key := range []string{"ipv6_address_mode", "ipv6_ra_mode"} {
		if mode = Setting(r.Field, key); mode.Text() == "slaac" || mode.Text() == "dhcpv6-stateless" {
			return mode, true
		}
	}
	return field{}, false
}

// LastOf returns the last address of a range.
func LastOf(prefix netip.Prefix) netip.Addr {
	bytes := prefix.Addr().AsSlice()
	for bit := prefix.Bits(); bit < len(bytes)*8; bit++ {
		bytes[bit/8] |= 0x80 >> (bit % 8)
	}
	last, _ := netip.AddrFromSlice(bytes)
	return last
}

// share returns the part of all addresses that a range of this length has.
func share(bits int64) float64 { return math.Pow(2, -float64(bits)) }

// A pool is an allocation pool.
type pool struct {
	field
	start, end netip.Addr
}

func (p pool) String() string { return p.Get("start").String() + " to " + p.Get("end").String() }

// pools returns those that the subnet names, as far as they are known.
func (r Range) pools() (known []pool, complete bool) {
	list := Setting(r.Field, "allocation_pools")
	for _, f := range list.Elements() {
		if p := (pool{f, Address(f.Get("start")), Address(f.Get("end"))}); p.start.IsValid() && p.end.IsValid() {
			known = append(known, p)
		}
	}
	return known, !list.IsHole() && len(known) == list.Len()
}

// FirstFree returns the lowest address that Neutron gives out by itself, which is not valid if it is not known.
func (r Range) FirstFree() (first netip.Addr) {
	pools, complete := r.pools()
	for _, p := range pools {
		if !first.IsValid() || p.start.Less(first) {
			first = p.start
		}
	}
	switch gateway := r.Gateway(); {
	case !complete || !r.Prefix.IsValid() || !gateway.IsValid() && !r.lacksGateway():
		return netip.Addr{}
	case first.IsValid():
		return first
	case gateway == r.Prefix.Addr().Next():
		return gateway.Next()
	}
	return r.Prefix.Addr().Next()
}

// capacity returns how many IPv4 addresses Neutron can give out by itself at most, if that is known.
func (r Range) capacity() (count int64, known bool) {
	pools, complete := r.pools()
	if !complete || !r.Prefix.Addr().Is4() {
		return 0, false
	}
	first, last := r.Prefix.Addr(), LastOf(r.Prefix)
	if pools == nil {
		pools = []pool{{start: first, end: last}}
	}
	kept := collect.Where([]netip.Addr{first, last}, func(ip netip.Addr) bool { return !r.isHost(ip) })
	kept = collect.Add(kept, r.Gateway())
	number := func(ip netip.Addr) int64 { return int64(binary.BigEndian.Uint32(ip.AsSlice())) }
	for _, p := range pools {
		if !r.Prefix.Contains(p.start) || !r.Prefix.Contains(p.end) || p.end.Less(p.start) {
			return 0, false // the subnet itself is refused
		}
		count += number(p.end) - number(p.start) + 1
		for _, ip := range kept {
			if !ip.Less(p.start) && !p.end.Less(ip) {
				count--
			}
		}
	}
	return count, true
}

// Around yields every range that holds an address, from the smallest.
func Around(ip netip.Addr) iter.Seq[netip.Prefix] {
	return func(yield func(netip.Prefix) bool) {
		for bits := ip.BitLen(); ip.IsValid() && bits >= 0 && yield(netip.PrefixFrom(ip, bits).Masked()); {
			bits--
		}
	}
}

// networkTypes make a network.
var networkTypes = []string{Net, ProviderNet}

// subnetsByNetwork has the subnets of new networks. Any other may name one of those in some other way.
var subnetsByNetwork = &accept.Index{Types: []string{Subnet}, Kind: kindOfSubnet, Enter: func(s *accept.Stack, p field, file func(accept.Key, field)) {
	if _, isNew := s.Linked(p.Key("network"), networkTypes...); isNew {
		file(keyOf(p.Key("network")), p)
	} else {
		file("", p)
	}
}}

// kindOfSubnet has all that a check asks of the subnets of a network, apart from their ranges.
func kindOfSubnet(s *accept.Stack, p field) accept.Key {
	r := RangeOf(p)
	pool, isNewPool := s.Linked(p.Key("subnetpool"), SubnetPool)
	_, isNewScope := s.Linked(pool.Key("address_scope"), AddressScope)
	return accept.Key(fmt.Sprint(r.Prefix.Addr().BitLen(), r.version(), filled(p.Key("value_specs")), filled(p.Key("segment")),
		filled(p.Key("subnetpool")), isNewPool, filled(pool.Key("address_scope")), isNewScope))
}

// rangesOn returns the subnets that the stack gives a network, and whether it has no others.
// Of many it returns only a few of each kind, and those that hold an address, if one is given.
func rangesOn(s *accept.Stack, network field, holding netip.Addr) (ranges []Range, complete bool) {
	if _, isNew := s.Linked(network, networkTypes...); !isNew {
		return nil, false
	}
	subnets, all := s.Sample(subnetsByNetwork, keyOf(network))
	if !all {
		subnets = onNetworks.addHolders(s, subnets, network, holding)
	}
	return collect.Map(subnets, RangeOf), !s.Partial && !s.IsFiled(subnetsByNetwork, "")
}

// HasNoSubnet reports whether the stack makes a network, and is sure to give it no subnet.
func HasNoSubnet(s *accept.Stack, network accept.Field) bool {
	ranges, complete := rangesOn(s, network, netip.Addr{})
	return complete && len(ranges) == 0
}

// rangeAt returns the subnet that a field refers to, if the stack makes it.
func rangeAt(s *accept.Stack, subnet field) (Range, bool) {
	if p, isNew := s.Linked(subnet, Subnet); isNew {
		return RangeOf(p), true
	}
	return Range{}, false
}
