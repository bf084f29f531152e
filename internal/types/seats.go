package types

import (
	"sync"

	"github.com/hotc-project/hotc/internal/types/trait"
	"github.com/hotc-project/hotc/ir"
)

// Seats returns all that a resource has to itself: its addresses, and the exclusive objects that it claims.
func Seats(name string, properties ir.Value) (all []trait.Seat) {
	traits := Of(name)
	if traits.Occupies != nil {
		all = traits.Occupies(properties)
	}
	for _, claim := range traits.Claims {
		holders, property := []ir.Value{properties}, claim.Key
		if claim.List != "" {
			holders, property = properties.Get(claim.List).Items(), claim.List
		}
		if object := exclusive()[claim.Kind]; object != nil {
			for _, holder := range holders {
				all = append(all, trait.Seat{Kind: object.Noun, Property: property, Values: []ir.Value{holder.Get(claim.Key)}, SharedBy: object.SharedBy})
			}
		}
	}
	return all
}

// exclusive has the types whose objects are, by kind.
var exclusive = sync.OnceValue(func() map[string]*trait.Type {
	byKind := map[string]*trait.Type{}
	for _, t := range All() {
		if t.Exclusive {
			byKind[t.Kind] = t
		}
	}
	return byKind
})
