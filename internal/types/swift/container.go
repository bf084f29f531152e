// Package swift has the traits of the OS::Swift types.
package swift

import "github.com/hotc-project/hotc/internal/types/trait"

var Container = trait.Define(trait.Type{
	Name:       "OS::Swift::Container",
	Evaluation: trait.Evaluation{EarlyID: trait.WordNone},
	Heat:       trait.Heat{Adopts: true},
	Holds:      trait.Data,
	Identity:   &trait.Identity{Kind: "container", Properties: []string{"name"}, Named: true},
	InPlace:    staysTheSame,
})

// staysTheSame is true of a container that keeps the name which the template gives it: Heat
// would make it again under that name, and then delete it as the old one. It is also true
// where only PurgeOnDelete changes, since a container that holds objects could never be given that.
func staysTheSame(c trait.Change) bool {
	return c.After.Get("name").Truthy() && !c.Has("name") || len(c.Changed) == 1 && c.Has("PurgeOnDelete")
}
