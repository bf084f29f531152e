// Package manila has the traits of the OS::Manila types.
package manila

import "github.com/hotc-project/hotc/internal/types/trait"

var Share = trait.Define(trait.Type{Name: "OS::Manila::Share", Holds: trait.Data})
