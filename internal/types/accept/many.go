package accept

import (
	"slices"

	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/ir"
)

// Thousands of resources may each have a question about thousands of fields under one key.
// A sample and a tally answer those, and read each field once.

// A sample has the positions of the fields under a key, by their kinds.
type sample struct {
	read   int
	byKind map[Key][]int
}

// Sample returns the fields under a key in their order, but of each [Index.Kind] only the first few.
// It also reports whether that is sure to be all.
func (s *Stack) Sample(index *Index, key Key) (fields []Field, all bool) {
	const few = 4
	filing := s.filing(index)
	entries := filing.entries[key]
	if len(entries) <= few {
		return slices.Collect(s.Filed(index, key)), true
	}
	sorted := collect.Cached(&filing.samples, key, func() *sample { return &sample{byKind: map[Key][]int{}} })
	for ; sorted.read < len(entries); sorted.read++ {
		var kind Key
		if index.Kind != nil {
			kind = index.Kind(s, entries[sorted.read])
		}
		sorted.byKind[kind] = append(sorted.byKind[kind], sorted.read)
	}
	var chosen []int
	for kind, positions := range sorted.byKind {
		for i, enough := 0, len(chosen)+few; i < len(positions) && len(chosen) < enough; i++ {
			if !entries[positions[i]].Resource.removed {
				chosen = append(chosen, positions[i])
			} else if len(chosen)+few == enough {
				sorted.byKind[kind] = positions[i+1:]
			}
		}
	}
	slices.Sort(chosen)
	return collect.Map(chosen, func(i int) Field { return entries[i] }), false
}

// A tally adds up what the resources under a key use. A replacement takes the place of what it replaces.
type tally struct {
	read  int
	total float64
	uses  map[ir.Address]use
}

type use struct {
	by             *Resource
	amount, before float64
}

// Used returns the sum of an amount over the earlier resources under a key that are sure to be
// made with this one. All who ask about one key must give the same function.
func (c *Check) Used(index *Index, key Key, amount func(Field) float64) float64 {
	isSure := func(r *Resource) bool { return !r.removed && c.Together(r, r) == ir.Yes }
	if !isSure(c.Resource) {
		return 0
	}
	filing := c.filing(index)
	t := collect.Cached(&filing.tallies, key, func() *tally { return &tally{uses: map[ir.Address]use{}} })
	for entries := filing.entries[key]; t.read < len(entries); t.read++ {
		if r := entries[t.read].Resource; isSure(r) && t.uses[r.Address].by != r {
			t.drop(t.uses[r.Address].by)
			u := use{r, amount(entries[t.read]), t.total}
			t.uses[r.Address], t.total, r.tallies = u, t.total+u.amount, append(r.tallies, t)
		}
	}
	own := t.uses[c.Resource.Address]
	if own.by == c.Resource {
		return own.before
	}
	return t.total - own.amount
}

func (t *tally) drop(r *Resource) {
	if r != nil && t.uses[r.Address].by == r {
		t.total -= t.uses[r.Address].amount
		delete(t.uses, r.Address)
	}
}
