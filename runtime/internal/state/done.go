package state

import (
	"maps"
	"slices"

	"github.com/hotc-project/hotc/ir"
)

// Done has the entries of a request that happen once, and have.
type Done struct {
	Moves   []Move                `json:"moves,omitzero"`
	Imports map[ir.Address]string `json:"imports,omitzero"` // ids
	// Replace has, for each entry, the marks of the records that it was first asked of. They may be gone by now.
	Replace map[ir.Address][]string `json:"replace,omitzero"`
}

// A Move is an old address and a new one.
type Move struct {
	From ir.Address `json:"from"`
	To   ir.Address `json:"to"`
}

// Equal reports whether both have the same entries.
func (d Done) Equal(other Done) bool {
	return slices.Equal(d.Moves, other.Moves) && maps.Equal(d.Imports, other.Imports) && maps.EqualFunc(d.Replace, other.Replace, slices.Equal)
}
