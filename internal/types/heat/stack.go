package heat

import "github.com/hotc-project/hotc/internal/types/trait"

var stack = trait.Type{Name: "OS::Heat::Stack", Heat: trait.Heat{Template: "template"}}
