package neutron

import (
	"maps"

	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/fields"
	"github.com/hotc-project/hotc/internal/types/trait"
	"github.com/hotc-project/hotc/ir"
)

// Association is the kind of the link from a floating IP to its port. It has one, whichever port that is.
const Association = "floating IP's association"

var FloatingIP = trait.Define(&trait.Type{
	Name:    "OS::Neutron::FloatingIP",
	Request: FloatingIPRequest,
	Kind:    "neutron.floatingip", Noun: "floating IP", Quota: "floatingip",
	Figure: trait.Figure{PartOf: []string{"floating_network"}, Reaches: "port_id", Label: "floating IP"},
	Evaluation: trait.Evaluation{
		Shape: floatingIPShape,
		Waits: []trait.Wait{
			{For: RouterGateway, Own: floatingNetwork.Alone, Theirs: NetworkField.Alone, Why: "Heat makes a floating IP wait for the gateways on its network"},
			{For: Router, Own: floatingNetwork.Alone, Theirs: gatewayNetwork, Why: "Heat makes a floating IP wait for the routers on its network"},
			{For: RouterInterface, Own: allSubnets, Theirs: subnetField.Alone, ByPort: true, Why: "Heat makes a floating IP wait for the router interfaces on its port's subnets"},
		},
	},
	Includes: func(id, properties ir.Value) []trait.Object {
		if port := properties.Get("port_id"); port.IsKnown() && !port.Truthy() {
			return nil
		}
		return []trait.Object{{Kind: Association, Values: []ir.Value{id}, SetBy: []string{"port_id", "fixed_ip_address"}}}
	},
	Occupies: func(p ir.Value) []trait.Seat {
		return []trait.Seat{
			{Kind: "port", Property: "port_id", Values: []ir.Value{p.Get("port_id"), p.Get("fixed_ip_address"), floatingNetwork.In(p)}},
			{Kind: "floating address", Property: "floating_ip_address", Values: []ir.Value{p.Get("floating_ip_address"), floatingNetwork.In(p)}},
		}
	},
	Attributes: []trait.Attribute{
		{Name: "fixed_ip_address", ChangedBy: []string{"fixed_ip_address", "port_id"}},
		{Name: "floating_network_id"},
	},
})

var FloatingIPAssociation = trait.Define(&trait.Type{
	Name:       "OS::Neutron::FloatingIPAssociation",
	Request:    AssociationRequest,
	Figure:     trait.Figure{PartOf: []string{"floatingip_id"}, Reaches: "port_id"},
	Claims:     []trait.Claim{{Kind: "neutron.floatingip", Key: "floatingip_id"}},
	Evaluation: trait.Evaluation{Waits: forPortsInterfaces, Wants: trait.Shapes(map[string]*ir.Type{"floatingip_id": FloatingIPID})},
	Heat:       trait.Heat{Adopts: true},
	Identity:   &trait.Identity{Kind: Association, Properties: []string{"floatingip_id"}},
})

var FloatingIPPortForward = trait.Define(&trait.Type{
	Name: "OS::Neutron::FloatingIPPortForward", Request: ForwardRequest,
	// Heat's look-up takes a floating IP's address for its name.
	Evaluation: trait.Evaluation{Waits: forPortsInterfaces, Wants: trait.Shapes(map[string]*ir.Type{"floating_ip": trait.Address})},
	Names:      []trait.Name{{Property: "floating_ip", Kind: "neutron.floatingip"}},
	Occupies: func(p ir.Value) []trait.Seat {
		protocol := p.Get("protocol")
		return []trait.Seat{
			{Kind: "external port", Property: "external_port", Values: []ir.Value{p.Get("external_port"), p.Get("floating_ip"), protocol}},
			{Kind: "internal port number", Property: "internal_port_number", Values: []ir.Value{
				p.Get("internal_port_number"), p.Get("internal_port"), p.Get("internal_ip_address"), protocol,
			}},
		}
	},
})

// ForwardRequest is sent to a path below the floating IP.
var ForwardRequest = request("port_forwarding", trait.Mappings{
	"floating_ip": {Apart: true}, "internal_port": {As: "internal_port_id", Names: "neutron.port"}, "internal_port_number": {As: "internal_port"},
}, nil)

var FloatingIPRequest = request("floatingip", trait.Mappings{
	"floating_network": {As: "floating_network_id", Names: "neutron.network"}, "floating_subnet": subnetID,
}, func(in trait.Input, m fields.Map) {
	_, newPort := m["port_id"]
	if _, newAddress := m["fixed_ip_address"]; newPort || newAddress { // Neutron takes the two only together
		m.Drop("fixed_ip_address")
		m["port_id"] = ir.Null()
		maps.Copy(m, AssociationRequest.Create(in))
	}
})

var AssociationRequest = &trait.Request{Key: "floatingip", Listed: true, Respelt: respelt, Fields: trait.Mappings{
	"port_id": {Names: "neutron.port"}, "fixed_ip_address": {Omit: trait.IsEmpty},
}}

var forPortsInterfaces = []trait.Wait{{For: RouterInterface, Own: firstSubnet, Theirs: subnetField.Alone, ByPort: true, Why: "Heat waits for the router interfaces on the port's subnet"}}

var floatingNetwork = trait.Field{"floating_network", "floating_network_id"}

func allSubnets(port ir.Value) []ir.Value {
	fixed := port.Get("fixed_ips")
	if !trait.IsSet(fixed) {
		return []ir.Value{ir.Null()}
	}
	return collect.Map(fixed.Items(), subnetField.In)
}

func firstSubnet(port ir.Value) []ir.Value {
	fixed := port.Get("fixed_ips").Items()
	return collect.Map(fixed[:min(len(fixed), 1)], subnetField.In)
}
