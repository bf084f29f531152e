package neutron

import (
	"iter"
	"net/netip"

	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/types/accept"
)

// A member is a range that a resource puts on a host, which is a network, a router or an address scope.
type member struct {
	Range
	host field
}

// An overlaps finds the members of one host that share addresses. Two ranges do only if one
// holds the other, so each is filed as itself, and as a part of every range that holds it.
type overlaps struct {
	index   accept.Index
	members func(*accept.Stack, field) []member
}

func newOverlaps(members func(*accept.Stack, field) []member, reads string, types ...string) *overlaps {
	return &overlaps{members: members, index: accept.Index{Types: types, Reads: reads, Enter: func(s *accept.Stack, p field, file func(accept.Key, field)) {
		for _, m := range members(s, p) {
			if host := keyOf(m.host); host != "" && m.Prefix.IsValid() {
				file(rangeKey(host, "is", m.Prefix), p)
				for wider := range around(m.Prefix) {
					file(rangeKey(host, "in", wider), p)
				}
			}
		}
	}}}
}

func rangeKey(host accept.Key, relation string, prefix netip.Prefix) accept.Key {
	key, _ := prefix.AppendBinary([]byte(string(host) + relation))
	return accept.Key(key)
}

// around yields the ranges that hold one and more.
func around(prefix netip.Prefix) iter.Seq[netip.Prefix] {
	return func(yield func(netip.Prefix) bool) {
		for bits := prefix.Bits() - 1; bits > 0 && yield(netip.PrefixFrom(prefix.Addr(), bits).Masked()); {
			bits--
		}
	}
}

// overlapKeys returns the keys of all that shares addresses with a range on a host.
func overlapKeys(host accept.Key, prefix netip.Prefix) []accept.Key {
	keys := []accept.Key{rangeKey(host, "is", prefix), rangeKey(host, "in", prefix)}
	for wider := range around(prefix) {
		keys = append(keys, rangeKey(host, "is", wider))
	}
	return keys
}

// addHolders adds to some resources those whose ranges on a host hold an address.
func (o *overlaps) addHolders(s *accept.Stack, resources []field, host field, ip netip.Addr) []field {
	key := keyOf(host)
	for prefix := range Around(ip) {
		holders, _ := s.Sample(&o.index, rangeKey(key, "is", prefix))
		resources = append(resources, holders...)
	}
	return collect.Distinct(resources, func(p field) *accept.Resource { return p.Resource })
}

// find returns a member of the resource and one of another, of which the outer holds the inner.
// Offline both resources may find the pair, and their findings are then the same.
func (o *overlaps) find(c *accept.Check) (outer, inner member, found bool) {
	for _, own := range o.members(c.Stack, c.Field) {
		host := keyOf(own.host)
		if host == "" || !own.Prefix.IsValid() {
			continue
		}
		for _, key := range overlapKeys(host, own.Prefix) {
			p, taken := c.Taken(&o.index, key)
			if !taken {
				continue
			}
			for _, other := range o.members(c.Stack, p) {
				if other.Prefix.Overlaps(own.Prefix) {
					return nested(other, own)
				}
			}
		}
	}
	return member{}, member{}, false
}

// nested puts the wider of two members first, or else the earlier.
func nested(earlier, later member) (outer, inner member, found bool) {
	if earlier.Prefix.Bits() > later.Prefix.Bits() {
		return later, earlier, true
	}
	return earlier, later, true
}

func refuseOverlap(c *accept.Check, outer, inner member, noun string, hostTypes ...string) {
	o := c.Refuse(inner.cidr(), "%s overlaps %s, and both are on the %s %s", inner.cidr(), outer.cidr(), noun, describe(c.Stack, inner.host, hostTypes...)).
		Also(outer.cidr(), "the range of %s", c.Name(outer.Resource)).Also(inner.host, "it is put on the %s here", noun).
		Under(RuleSubnetOverlap).Helpf("give each subnet a range of its own")
	if outer.host.Resource != outer.Resource {
		o.Also(outer.host, "the other is put there here")
	}
}

var onNetworks = newOverlaps(func(_ *accept.Stack, p field) []member { return []member{{RangeOf(p), p.Key("network")}} }, "", Subnet)

func checkNetworkOverlap(c *accept.Check) {
	if others, _ := c.Sample(subnetsByAnyNetwork, keyOf(c.Key("network"))); len(others) == 0 || len(others) == 1 && others[0].Resource == c.Resource {
		return // most networks have one subnet, and need no index of ranges
	}
	if outer, inner, found := onNetworks.find(c); found {
		refuseOverlap(c, outer, inner, "network", networkTypes...)
	}
}

var subnetsByAnyNetwork = accept.By(Subnet, "network")

var onRouters = newOverlaps(func(s *accept.Stack, p field) []member {
	if p.Resource.Type == RouterInterface {
		return insideOf(s, p)
	}
	return collect.Map(outsideOf(s, p), func(subnet field) member { return member{RangeOf(subnet), routerOf(p)} })
}, Port, RouterInterface, RouterGateway, Router)

// insideOf returns the ranges that an interface is sure to put on its router.
func insideOf(s *accept.Stack, p field) (members []member) {
	ends, _ := endsOf(s, p, netip.Addr{})
	for _, e := range ends {
		if e.sure {
			members = append(members, member{e.Range, routerOf(p)})
		}
	}
	return members
}

// outsideOf returns the subnets of a gateway's network. Many routers may lead
// to one that has many, so of those it returns only what an interface overlaps.
func outsideOf(s *accept.Stack, p field) (subnets []field) {
	if _, isNew := s.Linked(gatewayOf(p), networkTypes...); !isNew {
		return nil
	}
	network := keyOf(gatewayOf(p))
	for subnet := range s.Filed(subnetsByNetwork, network) {
		if subnets = append(subnets, subnet); len(subnets) == collect.Long {
			break
		}
	}
	if len(subnets) < collect.Long {
		return subnets
	}
	subnets = subnets[:1] // which a second gateway to the network meets
	for part := range s.Filed(routerParts, keyOf(routerOf(p))) {
		if part.Resource.Type != RouterInterface {
			continue
		}
		for _, key := range collect.Flat(insideOf(s, part), func(m member) []accept.Key { return overlapKeys(network, m.Prefix) }) {
			overlapping, _ := s.Sample(&onNetworks.index, key)
			subnets = append(subnets, overlapping...)
		}
	}
	return subnets
}

var gatewaysByRouter = accept.By(RouterGateway, "router", "router_id")

// findOutside holds an interface to the networks that its router already leads
// to. On sim, onRouters has filed those before it knew of the interface.
func findOutside(c *accept.Check) (outer, inner member, found bool) {
	gateways, _ := c.Sample(gatewaysByRouter, keyOf(routerOf(c.Field)))
	if router, isNew := c.Linked(routerOf(c.Field), Router); isNew {
		gateways = append(gateways, router)
	}
	for _, f := range gateways {
		gateway := f.Resource.Field()
		if _, isNew := c.Linked(gatewayOf(gateway), networkTypes...); !isNew || !c.Follows(gateway.Resource) {
			continue
		}
		for _, own := range insideOf(c.Stack, c.Field) {
			for _, key := range overlapKeys(keyOf(gatewayOf(gateway)), own.Prefix) {
				if subnet, taken := c.Taken(&onNetworks.index, key); taken {
					return nested(member{RangeOf(subnet), routerOf(gateway)}, own)
				}
			}
		}
	}
	return member{}, member{}, false
}

func checkRouterOverlap(c *accept.Check) {
	outer, inner, found := onRouters.find(c)
	if !found && c.Resource.Type == RouterInterface {
		outer, inner, found = findOutside(c)
	}
	switch bySubnet := func(m member) bool {
		return m.host.Resource.Properties.Get("port").IsNull() && m.host.Resource.Type == RouterInterface
	}; {
	case !found, outer.Resource == inner.Resource && bySubnet(outer) && bySubnet(inner): // both want the gateway's address
	case outer.Resource == inner.Resource:
		c.Refuse(inner.host, "router %s is joined to subnet %s twice", describe(c.Stack, inner.host, Router), c.Name(inner.Resource)).
			Also(outer.host, "it is joined here too").Helpf("keep one of them")
	case keyOf(outer.Key("network")) != keyOf(inner.Key("network")): // or else a subnet is refused
		refuseOverlap(c, outer, inner, "router", Router)
	}
}
