package nova

import (
	"github.com/hotc-project/hotc/internal/types/neutron"
	"github.com/hotc-project/hotc/internal/types/trait"
	"github.com/hotc-project/hotc/ir"
)

// These two are retired, and stand for Neutron's objects.

var FloatingIP = trait.Define(&trait.Type{
	Name:      "OS::Nova::FloatingIP",
	Request:   PoolRequest,
	Figure:    trait.Figure{PartOf: []string{"pool"}, Label: "floating IP"},
	Successor: neutron.FloatingIP, As: neutron.FloatingIP, Quota: "floatingip",
	Evaluation: trait.Evaluation{Shape: trait.Shapes(map[string]*ir.Type{"ip": trait.Address})},
	Names:      []trait.Name{{Property: "pool", Kind: "neutron.network"}},
})

var PoolRequest = &trait.Request{Key: "floatingip", Fields: trait.Mappings{"pool": {As: "floating_network_id", Names: "neutron.network"}}}

var FloatingIPAssociation = trait.Define(&trait.Type{
	Name:       "OS::Nova::FloatingIPAssociation",
	Successor:  neutron.FloatingIPAssociation,
	Figure:     trait.Figure{PartOf: []string{"floating_ip"}, Reaches: "server_id"},
	Claims:     []trait.Claim{{Kind: "neutron.floatingip", Key: "floating_ip"}},
	Evaluation: trait.Evaluation{Wants: trait.Shapes(map[string]*ir.Type{"floating_ip": neutron.FloatingIPID})},
	Heat:       trait.Heat{Adopts: true},
	Identity:   &trait.Identity{Kind: neutron.Association, Properties: []string{"floating_ip"}},
})
