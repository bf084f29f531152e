package nova

import (
	"github.com/hotc-project/hotc/internal/types/trait"
	"github.com/hotc-project/hotc/ir"
)

var (
	Flavor = trait.Define(&trait.Type{
		Name: "OS::Nova::Flavor", Request: FlavorRequest, Kind: "nova.flavor", Noun: "flavor", Unique: true,
		Occupies: trait.NameSeats("flavor", "name", "flavorid"),
	})
	HostAggregate = trait.Define(&trait.Type{Name: "OS::Nova::HostAggregate", Request: aggregateRequest, Noun: "aggregate", Unique: true})
	Quota         = trait.Define(&trait.Type{Name: "OS::Nova::Quota", SetsQuotas: true})
)

// These two include the extra specs and the metadata, which take a second call.
var (
	FlavorRequest = &trait.Request{Key: "flavor", Shown: shownFlavor, Fields: trait.Mappings{
		"name": named, "flavorid": {As: "id", Omit: func(id ir.Value) bool { return trait.IsEmpty(id) || id.Text() == "auto" }},
		"tenants": {Apart: true, Names: "keystone.project"}, "extra_specs": {Whole: true},
		"ephemeral": {As: "OS-FLV-EXT-DATA:ephemeral"}, "is_public": {As: "os-flavor-access:is_public"},
	}}
	aggregateRequest = &trait.Request{Key: "aggregate", Fields: trait.Mappings{"hosts": {Apart: true}}}
)

// shownFlavor undoes Nova's spelling: "" for no swap before 2.75, and 1.0 for a factor of 1.
func shownFlavor(properties, flavor ir.Value) ir.Value {
	if !flavor.Get("swap").Truthy() {
		flavor = flavor.With("swap", ir.Int(0))
	}
	if flavor.Get("rxtx_factor").Float() == properties.Get("rxtx_factor").Float() {
		return flavor.Without("rxtx_factor")
	}
	return flavor
}
