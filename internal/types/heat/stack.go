// Package heat has the traits of the types that Heat implements itself.
package heat

import "github.com/hotc-project/hotc/internal/types/trait"

var Stack = trait.Define(trait.Type{
	Name: "OS::Heat::Stack", OwnID: true, Evaluation: trait.Evaluation{EarlyID: trait.NullID}, Heat: trait.Heat{Template: "template"},
	Sim: trait.Sim{Attributes: map[string]string{"outputs": "{}"}},
})

var AccessPolicy = trait.Define(trait.Type{Name: "OS::Heat::AccessPolicy"})
