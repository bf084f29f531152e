// Package barbican has the traits of the OS::Barbican types.
package barbican

import "github.com/hotc-project/hotc/internal/types/trait"

var Secret = trait.Define(trait.Type{Name: "OS::Barbican::Secret", Holds: trait.Data})
