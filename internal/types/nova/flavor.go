package nova

import "github.com/hotc-project/hotc/internal/types/trait"

var (
	Flavor        = trait.Define(trait.Type{Name: "OS::Nova::Flavor", Kind: "nova.flavor", Noun: "flavor", Unique: true})
	HostAggregate = trait.Define(trait.Type{Name: "OS::Nova::HostAggregate", Noun: "aggregate", Unique: true})
	Quota         = trait.Define(trait.Type{Name: "OS::Nova::Quota", SetsQuotas: true})
)
