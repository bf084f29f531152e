// Package swift has the traits of the OS::Swift types.
package swift

import "github.com/hotc-project/hotc/internal/types/trait"

// Types lists them.
var Types = []*trait.Type{&container}

var container = trait.Type{
	Name:       "OS::Swift::Container",
	Evaluation: trait.Evaluation{EarlyID: trait.WordNone},
	Heat:       trait.Heat{Adopts: true},
	Holds:      trait.Data,
	Identity:   &trait.Identity{Kind: "container", Properties: []string{"name"}, Named: true},
}
