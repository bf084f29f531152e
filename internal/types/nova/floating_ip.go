package nova

import (
	"github.com/hotc-project/hotc/internal/types/neutron"
	"github.com/hotc-project/hotc/internal/types/trait"
)

// These two are retired, and stand for Neutron's objects.

var FloatingIP = trait.Define(trait.Type{Name: "OS::Nova::FloatingIP", Request: PoolRequest, Names: []trait.Name{{Property: "pool", Kind: "neutron.network"}}})

var PoolRequest = &trait.Request{Key: "floatingip", Fields: trait.Mappings{"pool": {As: "floating_network_id", Names: "neutron.network"}}}

var FloatingIPAssociation = trait.Define(trait.Type{
	Name:     "OS::Nova::FloatingIPAssociation",
	Heat:     trait.Heat{Adopts: true},
	Identity: &trait.Identity{Kind: neutron.Association, Properties: []string{"floating_ip"}},
})
