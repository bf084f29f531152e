package function

import (
	"slices"
	"strconv"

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
		s.identities[string(appendIdentity(nil, v))] = true
	} else {
		s.open = append(s.open, v)
	}
}

func (s *set) has(v ir.Value) ir.Truth {
	candidates := s.all
	if v.IsKnown() {
		if s.identities[string(appendIdentity(nil, v))] {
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

// appendIdentity writes a known value so that equal values, and only those,
// give the same bytes. As in a Python list read from JSON, NaN finds itself.
func appendIdentity(b []byte, v ir.Value) []byte {
	switch v.Kind() {
	case ir.StringKind:
		b = strconv.AppendInt(append(b, '"'), int64(len(v.Text())), 10)
		return append(append(b, ':'), v.Text()...)
	case ir.ListKind:
		b = append(b, '[')
		for _, item := range v.Items() {
			b = appendIdentity(b, item)
		}
	case ir.MapKind:
		b = append(b, '{')
		for _, key := range slices.Sorted(slices.Values(v.Keys())) {
			b = appendIdentity(appendIdentity(b, ir.String(key)), v.Get(key))
		}
	default:
		if whole := python.Whole(v); whole != nil {
			v = ir.BigInt(whole)
		}
		b = append(b, v.PythonText()...)
	}
	return append(b, ';')
}
