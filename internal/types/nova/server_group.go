package nova

import "github.com/hotc-project/hotc/internal/types/trait"

var ServerGroup = trait.Define(trait.Type{Name: "OS::Nova::ServerGroup", Heat: trait.Heat{Spares: true}})
