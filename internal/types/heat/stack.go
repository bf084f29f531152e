package heat

import "github.com/hotc-project/hotc/internal/types/trait"

var stack = trait.Type{Name: "OS::Heat::Stack", Evaluation: trait.Evaluation{EarlyID: trait.NullID}, Heat: trait.Heat{Template: "template"}}
