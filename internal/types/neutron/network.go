// Package neutron has the traits of the OS::Neutron types, and what Neutron refuses of them.
package neutron

import (
	"slices"
	"strings"

	"github.com/hotc-project/hotc/internal/fields"
	"github.com/hotc-project/hotc/internal/types/trait"
	"github.com/hotc-project/hotc/ir"
)

var Net = trait.Define(&trait.Type{
	Name:    "OS::Neutron::Net",
	Request: NetRequest,
	Kind:    "neutron.network", Noun: "network", Quota: "network",
	Evaluation: trait.Evaluation{Shape: netShape},
	Attributes: []trait.Attribute{{Name: "subnets"}},
	Figure:     trait.Figure{Shape: trait.Network},
})

var NetRequest = request("network", trait.Mappings{
	"name": {Named: true}, "qos_policy": qosPolicy, "dhcp_agent_ids": {Apart: true},
	"network_type": {As: "provider:network_type"}, "physical_network": {As: "provider:physical_network"},
	"segmentation_id": {As: "provider:segmentation_id"}, "router_external": {As: "router:external"},
}, nil)

var (
	ProviderNet    = trait.Define(&trait.Type{Name: "OS::Neutron::ProviderNet", Request: NetRequest, As: Net, Quota: "network", Figure: trait.Figure{Shape: trait.Network}})
	NetworkGateway = trait.Define(&trait.Type{Name: "OS::Neutron::NetworkGateway"})
	Quota          = trait.Define(&trait.Type{Name: "OS::Neutron::Quota", SetsQuotas: true})
)

var Segment = trait.Define(&trait.Type{
	Name: "OS::Neutron::Segment", Request: SegmentRequest, Kind: "neutron.segment", Noun: "segment",
	Occupies: func(p ir.Value) []trait.Seat {
		kind, physical := p.Get("network_type"), p.Get("physical_network")
		if kind.Text() == "flat" {
			return []trait.Seat{{Kind: "physical network", Property: "physical_network", Values: []ir.Value{physical}}}
		}
		return []trait.Seat{{Kind: "segmentation id", Property: "segmentation_id", Values: []ir.Value{p.Get("segmentation_id"), kind, physical}}}
	},
})

var SegmentRequest = request("segment", trait.Mappings{"name": {Named: true}, "network": networkID}, nil)

var Subnet = trait.Define(&trait.Type{
	Name:    "OS::Neutron::Subnet",
	Request: SubnetRequest,
	Kind:    "neutron.subnet", Noun: "subnet", Quota: "subnet",
	Occupies:   addressRange,
	Figure:     trait.Figure{PartOf: []string{"network"}, Detail: "cidr"},
	Update:     updateSubnet,
	Evaluation: trait.Evaluation{Shape: subnetShape, Wants: trait.Shapes(map[string]*ir.Type{"gateway_ip": trait.Address, "dns_nameservers": trait.Address})},
})

var SubnetRequest = request("subnet", trait.Mappings{
	"name": {Named: true}, "network": networkID,
	"subnetpool": {As: "subnetpool_id", Names: "neutron.subnetpool"}, "segment": {As: "segment_id", Names: "neutron.segment"},
	"allocation_pools": {Reset: ir.List()}, "dns_nameservers": {Reset: ir.List(), Ordered: true}, "host_routes": {Reset: ir.List()},
	"gateway_ip": {Omit: IsAuto, Convert: func(v ir.Value) ir.Value {
		if trait.IsEmpty(v) || v.Text() == "~" {
			return ir.Null() // no gateway, where leaving it out would choose one
		}
		return v
	}},
}, nil)

// request adds what all of Neutron's objects have in common.
func request(key string, own trait.Mappings, amend func(trait.Input, fields.Map)) *trait.Request {
	own["value_specs"], own["tags"] = trait.Mapping{Spread: true}, trait.Mapping{Apart: true}
	own["dns_name"], own["dns_domain"] = trait.Mapping{Reset: ir.String("")}, trait.Mapping{Reset: ir.String("")}
	own["port_security_enabled"] = trait.Mapping{Omit: ir.Value.IsNull} // it has no value that means "as the cloud likes"
	return &trait.Request{Key: key, Fields: own, Amend: amend, Shown: shown, Respelt: respelt}
}

var respelt = []string{
	"allocation_pools", "allowed_address_pairs", "cidr", "dns_domain", "dns_name", "dns_nameservers", "external_gateway_info", "fixed_ip_address",
	"fixed_ips", "floating_ip_address", "gateway_ip", "host_routes", "mac_address", "remote_ip_prefix", "value_specs",
}

// shown leaves out what Neutron and Nova fill in: the pools of a subnet that names none, and the device that has taken a port.
func shown(properties, object ir.Value) ir.Value {
	if properties.Get("allocation_pools").Len() == 0 {
		object = object.Without("allocation_pools")
	}
	if service, _, _ := strings.Cut(object.Get("device_owner").Text(), ":"); slices.Contains([]string{"compute", "network", "trunk", "baremetal"}, service) {
		object = object.Without("device_id").Without("device_owner")
	}
	return object
}

var (
	networkID = trait.Mapping{As: "network_id", Names: "neutron.network"}
	subnetID  = trait.Mapping{As: "subnet_id", Names: "neutron.subnet"}
	portID    = trait.Mapping{As: "port_id", Names: "neutron.port"}
	qosPolicy = trait.Mapping{As: "qos_policy_id", Names: "neutron.qos_policy"}
)

func addressRange(properties ir.Value) []trait.Seat {
	return []trait.Seat{{Kind: "range of addresses", Property: "cidr", Values: []ir.Value{properties.Get("cidr"), NetworkField.In(properties)}}}
}

// The properties by which resources name each other.
var (
	NetworkField = trait.Field{"network", "network_id"}
	routerField  = trait.Field{"router", "router_id"}
	subnetField  = trait.Field{"subnet", "subnet_id"}
)
