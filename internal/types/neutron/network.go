// Package neutron has the traits of the OS::Neutron types.
package neutron

import (
	"github.com/hotc-project/hotc/internal/types/trait"
	"github.com/hotc-project/hotc/ir"
)

var Net = trait.Define(trait.Type{
	Name: "OS::Neutron::Net",
	Evaluation: trait.Evaluation{Shape: trait.Shapes(map[string]*ir.Type{
		"subnets":        trait.ListOf(trait.Text),
		"admin_state_up": trait.Boolean,
	})},
	Attributes: []trait.Attribute{{Name: "subnets"}},
})

var Subnet = trait.Define(trait.Type{Name: "OS::Neutron::Subnet", Evaluation: trait.Evaluation{Shape: trait.Shapes(map[string]*ir.Type{
	"allocation_pools": trait.ListOf(trait.Record("end", "start")),
	"host_routes":      trait.ListOf(trait.Record("destination", "nexthop")),
	"dns_nameservers":  trait.ListOf(trait.Text),
	"ip_version":       ir.IntegerType.Plain(),
	"enable_dhcp":      trait.Boolean,
})}})

// The properties by which resources name each other.
var (
	NetworkField = trait.Field{"network", "network_id"}
	routerField  = trait.Field{"router", "router_id"}
	subnetField  = trait.Field{"subnet", "subnet_id"}
)
