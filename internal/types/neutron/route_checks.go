package neutron

import (
	"fmt"
	"net/netip"
	"slices"

	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/types/accept"
	"github.com/hotc-project/hotc/ir"
)

// Neutron holds the routes of a set to no definition.
var (
	_ = accept.Define("Neutron", ExtraRoute, accept.LookedUp("router_id"), checkRouteValues, checkNextHops, checkRoutesAreNew)
	_ = accept.Define("Neutron", ExtraRouteSet, accept.LookedUp("router"), checkNextHops, checkRoutesAreNew)
)

// Routes returns those of an ExtraRoute or a set, each a map with a destination and a nexthop.
func Routes(properties accept.Field) []accept.Field {
	if properties.Resource.Type == ExtraRoute {
		return []field{properties}
	}
	return properties.Key("routes").Elements()
}

func checkRouteValues(c *accept.Check) {
	route := c.Field
	route.Value = c.Sent(RouteRequest).Get("routes").Items()[0]
	checkValue(c, "route", route)
}

// routerParts has what gives a new router its ports. What is for any other router may name a new one in some other way.
var routerParts = &accept.Index{Types: []string{RouterInterface, RouterGateway, Port}, Reads: Port, Kind: kindOfPart, Enter: func(s *accept.Stack, p field, file func(accept.Key, field)) {
	if p.Resource.Type == Port {
		if filled(Setting(p, "device_id")) != ir.No {
			file("", p)
		}
		return
	}
	file(keyOf(routerOf(p)), p)
	if _, isNew := s.Linked(routerOf(p), Router); !isNew {
		file("", p)
	}
}}

// kindOfPart sets apart each that leaves a choice of subnets, since onRouters does not have those.
func kindOfPart(s *accept.Stack, p field) accept.Key {
	ends, complete := endsOf(s, p, netip.Addr{})
	if slices.ContainsFunc(ends, func(e end) bool { return !e.sure }) {
		return accept.Key(p.Resource.Address)
	}
	return accept.Key(fmt.Sprint(p.Resource.Type, complete && areKnown(ends)))
}

func areKnown(ends []end) bool {
	return !slices.ContainsFunc(ends, func(e end) bool { return !e.Prefix.IsValid() })
}

// reach returns a router's ends, and whether they are all that its interfaces and its gateway give it.
// Of many it returns only a few of each kind, and those that hold an address.
func reach(s *accept.Stack, named field, holding netip.Addr) (all []end, inside, outside bool) {
	if keyOf(named) == "" {
		return nil, false, true
	}
	parts, whole := s.Sample(routerParts, keyOf(named))
	router, isNew := s.Linked(named, Router)
	if isNew {
		parts = append(parts, router)
	}
	if !whole {
		parts = onRouters.addHolders(s, parts, named, holding)
	}
	inside, outside = isNew && !s.Partial && !s.IsFiled(routerParts, ""), true
	for _, p := range parts {
		ends, known := endsOf(s, p, holding)
		if known = known && areKnown(ends); p.Resource.Type == RouterInterface {
			inside = inside && known
		} else {
			outside = outside && known
		}
		for _, e := range ends {
			e.sure = e.sure && s.Together(p.Resource, named.Resource) == ir.Yes
			all = append(all, e)
		}
	}
	return all, inside, outside
}

func checkNextHops(c *accept.Check) {
	router := describe(c.Stack, routerOf(c.Field), Router)
	for _, route := range Routes(c.Field) {
		hop := route.Key("nexthop")
		ip := Address(hop.Value)
		ends, inside, outside := reach(c.Stack, routerOf(c.Field), ip)
		switch i := slices.IndexFunc(ends, func(e end) bool { return e.Prefix.Contains(ip) }); {
		case !ip.IsValid():
		case i >= 0 && ends[i].sure && ends[i].address == ip:
			c.Refuse(hop, "the next hop %s is the address of router %s itself", hop, router).
				Also(ends[i].cidr(), "the router has it on this subnet").Helpf("name the port that the traffic should go to")
		case i < 0 && inside && (outside || looksInternal(c.Stack, ip)):
			o := c.Object(max(ir.TruthOf(outside), ir.Maybe), hop, "the next hop %s is in no subnet that the stack joins to router %s", hop, router).
				Helpf("use an address on one of the router's subnets, or add an %s", RouterInterface)
			if !outside {
				o.Causes("Neutron refuses the route, unless the address is on the router's external network")
			}
			for _, e := range collect.Distinct(ends[:min(len(ends), 4)], func(e end) *accept.Resource { return e.Resource }) {
				if e.sure {
					o.Also(e.cidr(), "the range of %s", c.Name(e.Resource))
				}
			}
		}
	}
}

// neighbourhood is the key of the private /16 that holds an address.
func neighbourhood(ip netip.Addr) accept.Key {
	if !ip.IsPrivate() {
		return ""
	}
	return rangeKey("", "near", netip.PrefixFrom(ip, ip.BitLen()/2).Masked())
}

var neighbourhoods = &accept.Index{Types: []string{Subnet}, Enter: func(_ *accept.Stack, p field, file func(accept.Key, field)) {
	file(neighbourhood(RangeOf(p).Prefix.Addr()), p)
}}

// looksInternal reports whether an address is too near the stack's own to be on a network of the cloud's.
func looksInternal(s *accept.Stack, ip netip.Addr) bool {
	return ip.IsPrivate() && s.IsFiled(neighbourhoods, neighbourhood(ip))
}

var routes = &accept.Index{Types: []string{ExtraRoute, ExtraRouteSet}, Enter: func(_ *accept.Stack, p field, file func(accept.Key, field)) {
	for _, route := range Routes(p) {
		file(routeKey(p, route), route.Key("destination"))
	}
}}

func routeKey(p, route field) accept.Key {
	return keyOf(routerOf(p), route.Get("destination"), route.Get("nexthop"))
}

// checkRoutesAreNew only doubts, since Heat lets two through that it makes at the same moment.
func checkRoutesAreNew(c *accept.Check) {
	for _, route := range Routes(c.Field) {
		if other, taken := c.Taken(routes, routeKey(c.Field, route)); taken {
			c.Doubt(route.Key("destination"), "the router has this route to %s already", route.Key("destination")).
				Also(other, "%s adds it", c.Name(other.Resource)).Causes("whichever comes second fails").Helpf("keep one of them")
		}
	}
}
