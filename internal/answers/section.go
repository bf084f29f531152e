package answers

import (
	"slices"
	"strings"

	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/ir"
)

// A section holds the answers for one kind of resource.
type section struct {
	entries   []answer
	byPattern map[ir.Address]int // their positions
	wild      []int              // those that may match more than their own text
}

func (s *section) add(a answer) {
	if strings.ContainsAny(string(a.pattern), `*?[\`) {
		s.wild = append(s.wild, len(s.entries))
	} else {
		collect.Put(&s.byPattern, a.pattern, len(s.entries))
	}
	s.entries = append(s.entries, a)
}

// covering returns the positions of the entries that are for an address, in order.
func (s section) covering(address ir.Address) []int {
	found := collect.Where(s.wild, func(i int) bool { return s.entries[i].pattern.Covers(address) })
	for ; address != ""; address = address.Parent() {
		if i, has := s.byPattern[address]; has {
			found = append(found, i)
		}
	}
	slices.Sort(found)
	return found
}
