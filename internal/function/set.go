package function

import (
	"github.com/hotc-project/hotc/internal/python"
	"github.com/hotc-project/hotc/ir"
)

// maxCompared is the most members that a value with holes is compared with, one
// by one. Beyond it the answer is Maybe, so that the work stays linear.
const maxCompared = 64

// A set answers Python's "in" for values that may have holes.
type set struct {
	identities map[string]bool
	all, open  []ir.Value // the open ones have holes
}

func newSet(members ...ir.Value) *set {
	s := &set{identities: make(map[string]bool, len(members))}
	for _, v := range members {
		s.add(v)
	}
	return s
}

func (s *set) add(v ir.Value) {
	s.all = append(s.all, v)
	if v.IsKnown() {
		s.identities[python.Identity(v)] = true
	} else {
		s.open = append(s.open, v)
	}
}

func (s *set) has(v ir.Value) ir.Truth {
	candidates := s.all
	if v.IsKnown() {
		if s.identities[python.Identity(v)] {
			return ir.Yes
		}
		candidates = s.open
	}
	if len(candidates) > maxCompared {
		return ir.Maybe
	}
	answer := ir.No
	for _, member := range candidates {
		answer = max(answer, compare(v, member))
	}
	return answer
}

// compare is ir.Compare, which also sees that a string with something in it is
// neither empty nor of another shape.
func compare(a, b ir.Value) ir.Truth {
	differs := func(hole, other ir.Value) bool {
		return hole.IsHole() && python.Truth(hole) == ir.Yes && !other.IsHole() && other.Text() == ""
	}
	if differs(a, b) || differs(b, a) {
		return ir.No
	}
	return ir.Compare(a, b)
}
