package neutron

import (
	"github.com/hotc-project/hotc/internal/types/trait"
	"github.com/hotc-project/hotc/ir"
)

// A router has one gateway, whichever network it leads to.
const gateway = "router's gateway"

var router = trait.Type{
	Name: "OS::Neutron::Router",
	Includes: func(id, properties ir.Value) []trait.Object {
		if given := properties.Get("external_gateway_info"); given.IsKnown() && given.Len() == 0 {
			return nil
		}
		return []trait.Object{{Kind: gateway, Values: []ir.Value{id}, SetBy: []string{"external_gateway_info"}}}
	},
}

var routerGateway = trait.Type{
	Name:     "OS::Neutron::RouterGateway",
	Heat:     trait.Heat{Adopts: true},
	Identity: &trait.Identity{Kind: gateway, Properties: []string{"router_id"}},
}

var routerInterface = trait.Type{
	Name:     "OS::Neutron::RouterInterface",
	Identity: &trait.Identity{Kind: "router's interface", Properties: []string{"router", "subnet", "port"}},
}

var extraRoute = trait.Type{
	Name:     "OS::Neutron::ExtraRoute",
	Identity: &trait.Identity{Kind: "route", Properties: []string{"router_id", "destination", "nexthop"}},
}

var extraRouteSet = trait.Type{
	Name:     "OS::Neutron::ExtraRouteSet",
	Heat:     trait.Heat{Adopts: true},
	Identity: &trait.Identity{Kind: "set of routes", Properties: []string{"router", "routes"}},
}
