package octavia

import "github.com/hotc-project/hotc/internal/types/trait"

// These are an operator's, and a load balancer names them.
var (
	_ = trait.Define(&trait.Type{Name: "OS::Octavia::Flavor", Kind: "octavia.flavor", Noun: "load balancer flavor"})
	_ = trait.Define(&trait.Type{Name: "OS::Octavia::AvailabilityZone", Kind: "octavia.availabilityzone", Noun: "load balancer zone", AnyID: true})
)
