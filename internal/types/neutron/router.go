package neutron

import (
	"github.com/hotc-project/hotc/internal/fields"
	"github.com/hotc-project/hotc/internal/types/trait"
	"github.com/hotc-project/hotc/ir"
)

// A router has one gateway, whichever network it leads to.
const gateway = "router's gateway"

var Router = trait.Define(&trait.Type{
	Name:    "OS::Neutron::Router",
	Request: RouterRequest,
	Kind:    "neutron.router", Noun: "router", Quota: "router",
	Figure: trait.Figure{Shape: trait.Router, To: []string{"external_gateway_info.network"}, Label: "gateway"},
	Evaluation: trait.Evaluation{
		Shape: routerShape,
		Waits: []trait.Wait{{
			For: Subnet, Why: "Heat makes a router wait for the subnets of its external network",
			Own: gatewayNetwork, Theirs: NetworkField.Alone,
		}},
	},
	Includes: func(id, properties ir.Value) []trait.Object {
		if given := properties.Get("external_gateway_info"); given.IsKnown() && given.Len() == 0 {
			return nil
		}
		return []trait.Object{{Kind: gateway, Values: []ir.Value{id}, SetBy: []string{"external_gateway_info"}}}
	},
})

var RouterGateway = trait.Define(&trait.Type{
	Name:      "OS::Neutron::RouterGateway",
	Request:   GatewayRequest,
	Figure:    trait.Figure{PartOf: []string{"router_id"}, To: []string{"network"}, Label: "gateway"},
	Successor: "external_gateway_info of " + Router,
	Evaluation: trait.Evaluation{Waits: []trait.Wait{
		forInterfaces,
		{For: Subnet, Own: NetworkField.Alone, Theirs: NetworkField.Alone, Why: "Heat makes a gateway wait for the subnets of its network"},
	}},
	Heat:     trait.Heat{Adopts: true},
	Identity: &trait.Identity{Kind: gateway, Properties: []string{"router_id"}},
})

var RouterInterface = trait.Define(&trait.Type{
	Name:    "OS::Neutron::RouterInterface",
	Request: InterfaceRequest,
	Figure:  trait.Figure{PartOf: []string{"router"}, To: []string{"subnet", "port"}},
	OwnID:   true, Claims: []trait.Claim{{Kind: "neutron.port", Key: "port"}},
	Identity: &trait.Identity{Kind: "router's interface", Properties: []string{"router", "subnet", "port"}},
})

var ExtraRoute = trait.Define(&trait.Type{
	Name:    "OS::Neutron::ExtraRoute",
	Request: RouteRequest,
	Evaluation: trait.Evaluation{Wants: trait.Shapes(map[string]*ir.Type{"destination": trait.AddressOrRange, "nexthop": trait.Address}), Waits: []trait.Wait{
		forInterfaces,
		{For: RouterGateway, Own: routerField.Alone, Theirs: routerField.Alone, Why: "Heat makes a route wait for the gateway of its router"},
	}},
	Identity: &trait.Identity{Kind: "route", Properties: []string{"router_id", "destination", "nexthop"}},
})

var ExtraRouteSet = trait.Define(&trait.Type{
	Name:           "OS::Neutron::ExtraRouteSet",
	Request:        RouteSetRequest,
	ManagesWithout: "extraroute-atomic", Extensions: func(ir.Value) []string { return []string{"extraroute"} },
	Evaluation: trait.Evaluation{Waits: []trait.Wait{forInterfaces}},
	Heat:       trait.Heat{Adopts: true},
	Identity:   &trait.Identity{Kind: "set of routes", Properties: []string{"router", "routes"}},
})

var RouterRequest = request("router", trait.Mappings{
	"name": {Named: true}, "l3_agent_id": {Apart: true}, "l3_agent_ids": {Apart: true},
	"external_gateway_info": {Within: trait.Mappings{"network": networkID, "external_fixed_ips": {
		Within: trait.Mappings{"subnet": subnetID}, Omit: trait.IsEmpty, Adds: IsDerived,
	}}},
}, nil)

// These are sent to the router's own path.
var (
	GatewayRequest   = &trait.Request{Key: "external_gateway_info", Listed: true, Fields: trait.Mappings{"network": networkID}}
	InterfaceRequest = &trait.Request{Listed: true, Fields: trait.Mappings{"subnet": subnetID, "port": portID}}
	RouteSetRequest  = &trait.Request{Key: "router", Listed: true, Fields: trait.Mappings{"routes": {}}}
	RouteRequest     = &trait.Request{Key: "router", Listed: true, Amend: func(in trait.Input, m fields.Map) {
		m["routes"] = ir.List(fields.Pick(in.Properties, "destination", "nexthop").Value())
	}}
)

var forInterfaces = trait.Wait{For: RouterInterface, Own: routerField.Alone, Theirs: routerField.Alone, Why: "Heat waits for the interfaces of the router"}

func gatewayNetwork(router ir.Value) []ir.Value {
	if given := router.Get("external_gateway_info"); given.Truthy() {
		return trait.Field{"network"}.Alone(given)
	}
	return nil
}
