package conform

import (
	"slices"

	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/python"
	"github.com/hotc-project/hotc/ir"
)

func isAllowed(allowed []ir.Value, kind ir.TypeKind, v ir.Value) ir.Truth {
	if v.Kind() == ir.ListKind {
		// The items of a list are compared without conversion.
		answer := ir.Yes
		for _, item := range v.Items() {
			answer = min(answer, isAmong(allowed, ir.AnyType, item))
		}
		return answer
	}
	v, ok := normalize(kind, v)
	if !ok {
		return ir.No
	}
	return isAmong(allowed, kind, v)
}

func isAmong(allowed []ir.Value, kind ir.TypeKind, v ir.Value) ir.Truth {
	if len(allowed) >= collect.Long {
		switch set := setOf(allowed, kind); {
		case v.IsKnown() && set.places[python.Identity(v)] > 0:
			return ir.Yes
		case v.IsKnown() && !set.open:
			return ir.No
		}
		return ir.Maybe
	}
	answer := ir.No
	for _, candidate := range allowed {
		candidate, ok := normalize(kind, candidate)
		if !ok {
			return ir.Maybe
		}
		if answer = max(answer, ir.Compare(v, candidate)); answer == ir.Yes {
			break
		}
	}
	return answer
}

// Position returns where a known value first is among the allowed ones, with no conversion, or -1.
func Position(allowed []ir.Value, v ir.Value) int {
	if len(allowed) < collect.Long {
		return slices.IndexFunc(allowed, func(other ir.Value) bool { return ir.Equal(other, v) })
	}
	return setOf(allowed, ir.AnyType).places[python.Identity(v)] - 1
}

// A set stands for a long list of allowed values, as those of one kind.
type set struct {
	places map[string]int // by identity, from 1
	open   bool           // one is faulty or not known
}

func setOf(allowed []ir.Value, kind ir.TypeKind) set {
	return collect.Derived(allowed, kind.String(), func() set {
		s := set{places: make(map[string]int, len(allowed))}
		for i, v := range allowed {
			v, ok := normalize(kind, v)
			if s.open = s.open || !ok || !v.IsKnown(); !ok {
				break // Heat gets no further
			}
			if id := python.Identity(v); v.IsKnown() && s.places[id] == 0 {
				s.places[id] = i + 1
			}
		}
		return s
	})
}
