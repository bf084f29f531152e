package nova

import "github.com/hotc-project/hotc/internal/types/trait"

var serverGroup = trait.Type{Name: "OS::Nova::ServerGroup", Heat: trait.Heat{Spares: true}}
