package neutron

import (
	"github.com/hotc-project/hotc/internal/types/accept"
	"github.com/hotc-project/hotc/internal/types/trait"
	"github.com/hotc-project/hotc/ir"
)

var (
	Trunk = trait.Define(&trait.Type{
		Name: "OS::Neutron::Trunk", Request: TrunkRequest, OwnID: true, Quota: "trunk", Figure: trait.Figure{PartOf: []string{"port"}},
		Evaluation: trait.Evaluation{Shape: trait.Shapes(map[string]*ir.Type{"port_id": aPort})},
		Occupies:   trunkSeats,
		Attributes: []trait.Attribute{{Name: "port_id"}},
	})

	TrunkRequest = request("trunk", trait.Mappings{
		"name": {Named: true}, "port": portID, "admin_state_up": {Reset: ir.Bool(true)}, "sub_ports": {Within: trait.Mappings{"port": portID}},
	}, nil)

	_ = defineChecks(Trunk, TrunkRequest, checkTrunkPorts, checkVLANs, checkSubPorts)
)

// trunkSeats are of a kind of their own, since a server has the parent port too.
func trunkSeats(p ir.Value) []trait.Seat {
	const kind = "trunk's port"
	all := []trait.Seat{{Kind: kind, Property: "port", Values: []ir.Value{p.Get("port")}}}
	for _, sub := range p.Get("sub_ports").Items() {
		all = append(all, trait.Seat{Kind: kind, Property: "sub_ports", Values: []ir.Value{sub.Get("port")}})
	}
	return all
}

// trunkPorts returns the parent port, and then the sub-ports.
func trunkPorts(trunk field) []field {
	ports := []field{trunk.Key("port")}
	for _, sub := range trunk.Key("sub_ports").Elements() {
		ports = append(ports, sub.Key("port"))
	}
	return ports
}

var trunked = &accept.Index{Types: []string{Trunk}, Enter: func(_ *accept.Stack, p field, file func(accept.Key, field)) {
	for _, port := range trunkPorts(p) {
		file(keyOf(port), port)
	}
}}

// AsSubPort returns where a trunk has a port as one of its sub-ports.
func AsSubPort(c *accept.Check, port accept.Field) (accept.Field, bool) {
	use, taken := c.Taken(trunked, keyOf(port))
	return use, taken && len(use.Path) > 1
}

func checkTrunkPorts(c *accept.Check) {
	ports := trunkPorts(c.Field)
	for again, first := range accept.Repeats(ports, func(f field) accept.Key { return keyOf(f) }) {
		format := "port %s is a sub-port of the trunk twice"
		if len(first.Path) == 1 {
			format = "port %s is the trunk's parent, so it cannot be a sub-port too"
		}
		c.Refuse(again, format, describe(c.Stack, again, Port)).Also(first, "its first use").Helpf("make a port for each VLAN")
	}
	for _, port := range ports {
		if other, taken := c.Taken(trunked, keyOf(port)); taken {
			c.Refuse(port, "port %s is in two trunks", describe(c.Stack, port, Port)).
				Also(other, "%s has it", c.Name(other.Resource)).Helpf("give each trunk ports of its own")
		}
	}
}

func checkVLANs(c *accept.Check) {
	vlan := func(sub field) accept.Key { return keyOf(sub.Key("segmentation_id"), sub.Get("segmentation_type")) }
	for again, first := range accept.Repeats(c.Key("sub_ports").Elements(), vlan) {
		id := again.Key("segmentation_id")
		c.Refuse(id, "two sub-ports of the trunk have the VLAN id %s", id).Also(first.Key("segmentation_id"), "the first").Helpf("give each its own")
	}
}

func checkSubPorts(c *accept.Check) {
	ports := trunkPorts(c.Field)
	limit := mtuOf(c.Stack, ports[0])
	most, hasLimit := whole(limit)
	for _, named := range ports[1:] {
		checkPortIsFree(c, named, "be a sub-port")
		if mtu, known := whole(mtuOf(c.Stack, named)); known && hasLimit && most > 0 && mtu > most {
			c.Refuse(named, "the network of sub-port %s has a larger MTU than the parent's", describe(c.Stack, named, Port)).
				Also(mtuOf(c.Stack, named), "the sub-port's MTU").Also(limit, "the parent's MTU")
		}
	}
}

// mtuOf returns the MTU that a port's network asks for, or null.
func mtuOf(s *accept.Stack, named field) field {
	if port, isNew := s.Linked(named, Port); isNew {
		if network, isNew := s.Linked(port.Key("network"), networkTypes...); isNew {
			return Setting(network, "mtu")
		}
	}
	return field{}
}

func checkPortIsFree(c *accept.Check, named field, purpose string) {
	if port, isNew := c.Linked(named, Port); isNew && filled(Setting(port, "device_id")) == ir.Yes {
		c.Refuse(named, "port %s belongs to a device, so it cannot %s", c.Name(port.Resource), purpose).
			Also(Setting(port, "device_id"), "the device").Helpf("remove the port's device_id")
	}
}
