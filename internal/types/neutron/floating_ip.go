package neutron

import (
	"github.com/hotc-project/hotc/internal/types/trait"
	"github.com/hotc-project/hotc/ir"
)

// Association is the kind of the link from a floating IP to its port. It has one, whichever port that is.
const Association = "floating IP's association"

var floatingIP = trait.Type{
	Name: "OS::Neutron::FloatingIP",
	Includes: func(id, properties ir.Value) []trait.Object {
		if port := properties.Get("port_id"); port.IsKnown() && !port.Truthy() {
			return nil
		}
		return []trait.Object{{Kind: Association, Values: []ir.Value{id}, SetBy: []string{"port_id", "fixed_ip_address"}}}
	},
	Attributes: []trait.Attribute{
		{Name: "fixed_ip_address", ChangedBy: []string{"fixed_ip_address", "port_id"}},
		{Name: "floating_network_id"},
	},
}

var floatingIPAssociation = trait.Type{
	Name:     "OS::Neutron::FloatingIPAssociation",
	Heat:     trait.Heat{Adopts: true},
	Identity: &trait.Identity{Kind: Association, Properties: []string{"floatingip_id"}},
}
