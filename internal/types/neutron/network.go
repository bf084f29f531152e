package neutron

import "github.com/hotc-project/hotc/internal/types/trait"

var network = trait.Type{Name: "OS::Neutron::Net", Attributes: []trait.Attribute{{Name: "subnets"}}}
