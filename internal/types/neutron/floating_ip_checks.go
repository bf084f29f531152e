package neutron

import (
	"net/netip"
	"slices"

	"github.com/hotc-project/hotc/internal/types/accept"
	"github.com/hotc-project/hotc/ir"
)

var (
	_ = defineChecks(FloatingIP, FloatingIPRequest, accept.LookedUp("floating_network", "floating_subnet"),
		checkFloatingNetwork, checkBinding, checkBindingIsFree, checkFloatingName)
	_ = Attaches("Neutron", FloatingIP, func(p field) []Attachment {
		return []Attachment{{Network: p.Key("floating_network"), Subnet: p.Key("floating_subnet"), Address: p.Key("floating_ip_address")}}
	})
	_ = defineChecks(FloatingIPAssociation, AssociationRequest, checkBinding, checkBindingIsFree)
	_ = defineChecks(FloatingIPPortForward, ForwardRequest, checkForwardSource, checkForwardTarget, checkForwardIsFree, checkForwardIsUnbound, checkHeatForwards)
)

// holdings are what is known of the addresses that a port gets.
type holdings struct {
	none      bool
	leastIPv4 int
	mayHave   bool // the address that was asked about
	mayBeIPv4 bool
}

func holdingsOf(s *accept.Stack, port field, asked netip.Addr) holdings {
	attachments := portAttachments(port)
	h := holdings{none: port.Get("no_fixed_ips").Bool()}
	open := attachments == nil && !h.none
	var addresses []netip.Addr
	var prefixes []netip.Prefix
	for _, a := range attachments {
		if ip := Address(a.Address.Value); ip.IsValid() {
			if addresses = append(addresses, ip); ip.Is4() {
				h.leastIPv4++
			}
			continue
		}
		ranges, complete := a.ranges(s, asked)
		open = open || !complete || ranges == nil // a subnet's absence is reported by itself, if it matters
		for _, r := range ranges {
			if prefixes = append(prefixes, r.Prefix); !r.Prefix.IsValid() && r.version() != 6 {
				open = true
			}
		}
		if r, isNew := rangeAt(s, a.Subnet); isNew && r.version() == 4 {
			h.leastIPv4++
		}
	}
	h.mayBeIPv4 = open || h.leastIPv4 > 0 || slices.ContainsFunc(prefixes, func(p netip.Prefix) bool { return p.Addr().Is4() })
	h.mayHave = open || slices.Contains(addresses, asked) || slices.ContainsFunc(prefixes, func(p netip.Prefix) bool { return p.Contains(asked) })
	return h
}

func checkFloatingNetwork(c *accept.Check) {
	named, wanted := c.Key("floating_network"), c.Key("floating_ip_address")
	switch ranges, complete := rangesOn(c.Stack, named, netip.Addr{}); {
	case !checkExternal(c, named):
	case complete && !slices.ContainsFunc(ranges, func(r Range) bool { return r.version() != 6 }):
		c.Refuse(named, "network %s has no IPv4 subnet to take a floating IP from", describe(c.Stack, named, networkTypes...))
	case Address(wanted.Value).Is6():
		c.Refuse(wanted, "%s is IPv6, and a floating IP is always IPv4", wanted)
	}
}

// checkTarget checks the address of a port that a floating IP leads to.
func checkTarget(c *accept.Check, named, address field) {
	ip := Address(address.Value)
	if ip.Is6() {
		c.Refuse(address, "%s is IPv6, and a floating IP leads only to IPv4", address).Helpf("use the port's IPv4 address")
		return
	}
	port, isNew := c.Linked(named, Port)
	if !isNew {
		return
	}
	switch h, name := holdingsOf(c.Stack, port, ip), c.Name(port.Resource); {
	case !h.mayBeIPv4:
		c.Refuse(named, "port %s has no IPv4 address for a floating IP to lead to", name).Also(port, "the port is made here").Helpf("put the port on an IPv4 subnet")
	case ip.IsValid() && !h.mayHave:
		c.Refuse(address, "port %s does not have the address %s", name, address).
			Also(port.FirstOf("fixed_ips", "network"), "where it gets its addresses").Helpf("use {get_attr: [PORT, fixed_ips, 0, ip_address]}")
	case filled(address) == ir.No && h.leastIPv4 > 1:
		c.Refuse(named, "port %s has several IPv4 addresses, and nothing says which the floating IP leads to", name).
			Also(Setting(port, "fixed_ips"), "its addresses").Helpf("set fixed_ip_address")
	}
}

func checkBinding(c *accept.Check) {
	if named := c.Key("port_id"); filled(named) == ir.Yes {
		checkTarget(c, named, Setting(c.Field, "fixed_ip_address"))
	}
}

// bindingOf is equal for two floating IPs of one network that lead to the same address.
func bindingOf(s *accept.Stack, p field) accept.Key {
	floating := p
	if p.Resource.Type == FloatingIPAssociation {
		floating, _ = s.Linked(p.Key("floatingip_id"), FloatingIP)
	}
	if floating.Get("floating_network").IsNull() || filled(p.Key("port_id")) != ir.Yes {
		return ""
	}
	return keyOf(p.Key("port_id"), p.Get("fixed_ip_address"), floating.Get("floating_network"))
}

// floatingOf returns the floating IP that a resource is, or associates.
func floatingOf(p field) field {
	if p.Resource.Type == FloatingIP {
		return self(p)
	}
	return p.Key("floatingip_id")
}

// bindings has each under its binding, its port and its floating IP.
var bindings = &accept.Index{Types: []string{FloatingIP, FloatingIPAssociation}, Enter: func(s *accept.Stack, p field, file func(accept.Key, field)) {
	if port := p.Key("port_id"); filled(port) == ir.Yes {
		file(bindingOf(s, p), port)
		file(keyOf(port), port)
		file(keyOf(floatingOf(p)), port)
	}
}}

func checkBindingIsFree(c *accept.Check) {
	other, taken := c.Taken(bindings, bindingOf(c.Stack, c.Field))
	if port := c.Key("port_id"); taken && keyOf(floatingOf(other.Resource.Field())) != keyOf(floatingOf(c.Field)) {
		c.Refuse(port, "port %s has a floating IP from this network already", describe(c.Stack, port, Port)).
			Also(other, "%s gives it one", c.Name(other.Resource)).Helpf("give each floating IP a port or a fixed_ip_address of its own")
	}
}

func checkFloatingName(c *accept.Check) {
	if name, domain := Setting(c.Field, "dns_name"), Setting(c.Field, "dns_domain"); isOneSided(name, domain) {
		if filled(name) == ir.No {
			name = domain
		}
		c.Doubt(name, "a floating IP needs dns_name and dns_domain together").
			Causes("Neutron refuses it on a cloud that publishes names, and ignores it on any other").Helpf("set both, or neither")
	}
}

func checkForwardSource(c *accept.Check) {
	named := c.Key("floating_ip")
	if named.Kind() == ir.StringKind && !named.Truthy() {
		c.Refuse(named, "floating_ip is empty, so there is nothing to forward from").Helpf("name a floating IP")
	}
	if read := named.Sources(); len(read) == 1 && slices.Contains([]string{"port_id", "fixed_ip_address"}, read[0].Name) {
		if floating, isNew := c.Linked(field{Value: ir.Reference(read[0].Node)}, FloatingIP); isNew && filled(floating.Key("port_id")) == ir.No {
			c.Doubt(named, "floating_ip is read from the %s of %s, which has no port", read[0].Name, c.Name(floating.Resource)).
				Causes("the attribute is null, so there is nothing to forward from").Helpf("name the floating IP with get_resource")
		}
	}
}

func checkForwardTarget(c *accept.Check) {
	if port := c.Key("internal_port"); port.Kind() == ir.StringKind && !port.Truthy() {
		c.Refuse(port, "internal_port is empty, so there is nothing to forward to").Helpf("name a port")
	}
	if c.Get("internal_port_number").IsNull() {
		c.Doubt(c.Field, "%s does not say which port number it forwards to", c.Name(c.Resource)).Helpf("set internal_port_number")
	}
	checkTarget(c, c.Key("internal_port"), c.Key("internal_ip_address"))
}

// endpoints returns the keys of a forward's outer and inner end, under the property that tells it.
func endpoints(p field) (outer, inner accept.Key) {
	return keyOf(p.Key("external_port"), p.Get("floating_ip"), p.Get("protocol")),
		keyOf(p.Key("internal_port_number"), p.Get("internal_port"), p.Get("internal_ip_address"), p.Get("protocol"))
}

var forwards = &accept.Index{Types: []string{FloatingIPPortForward}, Enter: func(_ *accept.Stack, p field, file func(accept.Key, field)) {
	outer, inner := endpoints(p)
	file(outer, p.Key("external_port"))
	file(inner, p.Key("internal_port_number"))
}}

func checkForwardIsFree(c *accept.Check) {
	outer, inner := endpoints(c.Field)
	if other, taken := c.Taken(forwards, outer); taken {
		c.Refuse(c.Key("external_port"), "port %s of the floating IP is forwarded already", c.Key("external_port")).
			Also(other, "%s forwards it", c.Name(other.Resource)).Helpf("give each forward an external_port of its own")
	} else if other, taken := c.Taken(forwards, inner); taken {
		c.Refuse(c.Key("internal_port_number"), "another forward leads to port %s of this address", c.Key("internal_port_number")).
			Also(other, "%s leads there", c.Name(other.Resource)).Helpf("keep one of them")
	}
}

func checkForwardIsUnbound(c *accept.Check) {
	floating, port := c.Key("floating_ip"), c.Key("internal_port")
	if other, taken := c.Taken(bindings, keyOf(floating)); taken {
		c.Refuse(floating, "floating IP %s leads to a port as a whole, so it cannot forward single ports", describe(c.Stack, floating, FloatingIP)).
			Also(other, "it is bound here").Helpf("use a floating IP with no port_id")
	} else if other, taken := c.Taken(bindings, keyOf(port)); taken {
		c.Doubt(port, "port %s has a floating IP of its own", describe(c.Stack, port, Port)).
			Also(other, "it is bound here").Causes("Neutron refuses the forward, unless it happens to come first")
	}
}

// checkHeatForwards waits until Heat is chosen. Its plug-in, from 19 to 27, asks about the extension through a client that has no such method.
func checkHeatForwards(c *accept.Check) {
	if c.ByHeat == ir.Yes {
		c.Doubt(c.Field, "a stock Heat cannot make the port forward %s", c.Name(c.Resource)).
			Causes("Heat takes the type for unavailable and refuses the stack, unless its operator has mended it").
			Helpf("use the openstack backend, or make the forward outside the stack")
	}
}
