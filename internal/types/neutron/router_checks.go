package neutron

import (
	"net/netip"
	"slices"

	"github.com/hotc-project/hotc/internal/types/accept"
	"github.com/hotc-project/hotc/ir"
)

var (
	_ = defineChecks(Router, RouterRequest, checkGateway, checkRouterOverlap)
	_ = Attaches("Neutron", Router, func(p field) []Attachment {
		return listedAttachments(gatewayOf(p), givenGateway(p).Key("external_fixed_ips"))
	})
	_ = accept.Define("Neutron", RouterGateway, checkGateway, checkRouterOverlap)
	_ = accept.Define("Neutron", RouterInterface, accept.LookedUp("router", "subnet"),
		checkInterfaceSubnet, checkInterfacePort, checkInterfaceModes, checkRouterOverlap, checkGatewayIsFree)
)

// routerOf returns the router that a resource is, or belongs to.
func routerOf(p field) field {
	if p.Resource.Type == Router {
		return self(p)
	}
	return p.FirstOf("router", "router_id")
}

func givenGateway(router field) field { return Setting(router, "external_gateway_info") }

// gatewayOf returns the network that a router or a separate gateway leads out to.
func gatewayOf(p field) field {
	if p.Resource.Type == Router {
		p = givenGateway(p)
	}
	return p.FirstOf("network", "network_id")
}

// An end is a subnet that a router may have a port on.
type end struct {
	Range
	sure    bool
	address netip.Addr // the router's, if it is known
}

// endsOf returns those that an interface, a gateway or a router itself gives, and whether it gives no others.
// See rangesOn for holding.
func endsOf(s *accept.Stack, p field, holding netip.Addr) (ends []end, complete bool) {
	if p.Resource.Type != RouterInterface {
		ranges, complete := rangesOn(s, gatewayOf(p), holding)
		for _, r := range ranges {
			ends = append(ends, end{Range: r, sure: true})
		}
		return ends, complete || filled(gatewayOf(p)) == ir.No
	}
	if r, isNew := rangeAt(s, p.Key("subnet")); isNew {
		return []end{{r, true, r.Gateway()}}, true
	}
	port, isNew := s.Linked(p.Key("port"), Port)
	if !isNew {
		return nil, false
	}
	attachments := portAttachments(port)
	complete = attachments != nil
	for _, a := range attachments {
		ranges, all := a.ranges(s, holding)
		for _, r := range ranges {
			ends = append(ends, end{r, all && len(ranges) == 1, Address(a.Address.Value)})
		}
		complete = complete && all
	}
	return ends, complete
}

func checkGateway(c *accept.Check) { checkExternal(c, gatewayOf(c.Field)) }

func checkInterfaceSubnet(c *accept.Check) {
	named := c.Key("subnet")
	r, isNew := rangeAt(c.Stack, named)
	if !isNew {
		return
	}
	switch given, gateway := Setting(r.Field, "gateway_ip"), r.Gateway(); {
	case !r.Get("subnetpool").IsNull(): // it gets a gateway whatever it asks for
	case r.lacksGateway():
		misfit(c, named, "a router cannot join %s, which has no gateway", c.Name(r.Resource)).Also(given, "an empty or null gateway_ip turns the gateway off").
			Helpf("leave gateway_ip out, or give the interface a port in place of the subnet")
	case gateway.IsValid() && !given.IsNull() && !r.Prefix.Contains(gateway) && gateway.Is4() == r.Prefix.Addr().Is4():
		misfit(c, named, "a router cannot join %s, whose gateway %s is outside its range %s", c.Name(r.Resource), given, r.cidr()).
			Also(given, "the interface would take this address").Also(r.cidr(), "the subnet's range").Helpf("move gateway_ip into the range, or leave it out")
	}
}

func checkInterfacePort(c *accept.Check) {
	named := c.Key("port")
	port, isNew := c.Linked(named, Port)
	if !isNew {
		return
	}
	checkPortIsFree(c, named, "be a router's interface")
	switch h := holdingsOf(c.Stack, port, netip.Addr{}); {
	case h.none:
		c.Refuse(named, "port %s has no address, so it cannot be a router's interface", c.Name(port.Resource)).Also(port, "the port is made here")
	case h.leastIPv4 > 1:
		c.Refuse(named, "port %s has several IPv4 addresses, and a router's interface can have one", c.Name(port.Resource)).
			Also(Setting(port, "fixed_ips"), "its addresses").Helpf("make a port and an interface for each")
	}
}

func checkInterfaceModes(c *accept.Check) {
	ends, _ := endsOf(c.Stack, c.Field, netip.Addr{})
	if i := slices.IndexFunc(ends, func(e end) bool {
		return e.sure && filled(Setting(e.Field, "ipv6_address_mode")) == ir.Yes && Setting(e.Field, "ipv6_ra_mode").IsNull()
	}); i >= 0 {
		misfit(c, c.FirstOf("subnet", "port"), "a router cannot join %s, which has ipv6_address_mode but no ipv6_ra_mode", c.Name(ends[i].Resource)).
			Also(Setting(ends[i].Field, "ipv6_address_mode"), "alone, this says that a router outside Neutron advertises the subnet").Helpf("set ipv6_ra_mode to the same mode")
	}
}

var interfacesBySubnet = accept.By(RouterInterface, "subnet")

func checkGatewayIsFree(c *accept.Check) {
	if other, taken := c.Taken(interfacesBySubnet, keyOf(c.Key("subnet"))); taken {
		c.Refuse(c.Key("subnet"), "the subnet's gateway address is already in use by %s", c.Name(other.Resource)).Under(RuleDuplicate)
	}
}
