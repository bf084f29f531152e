package nova

import "github.com/hotc-project/hotc/internal/types/trait"

var (
	Flavor        = trait.Define(trait.Type{Name: "OS::Nova::Flavor", Request: flavorRequest, Kind: "nova.flavor", Noun: "flavor", Unique: true})
	HostAggregate = trait.Define(trait.Type{Name: "OS::Nova::HostAggregate", Request: aggregateRequest, Noun: "aggregate", Unique: true})
	Quota         = trait.Define(trait.Type{Name: "OS::Nova::Quota", SetsQuotas: true})
)

// These two include the extra specs and the metadata, which take a second call.
var (
	flavorRequest = &trait.Request{Key: "flavor", Fields: trait.Mappings{
		"name": named, "flavorid": {As: "id", Omit: trait.IsEmpty}, "tenants": {Apart: true},
		"ephemeral": {As: "OS-FLV-EXT-DATA:ephemeral"}, "is_public": {As: "os-flavor-access:is_public"},
	}}
	aggregateRequest = &trait.Request{Key: "aggregate", Fields: trait.Mappings{"hosts": {Apart: true}}}
)
