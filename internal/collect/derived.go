package collect

import (
	"runtime"
	"slices"
	"sync"
	"weak"
)

// Long is the length from which a list that is searched often is worth an index.
const Long = 64

// A derivation names what is worked out from one list, without keeping the list alive.
type derivation[T any] struct {
	first   weak.Pointer[T]
	length  int
	purpose string
}

var derived sync.Map

// Derived computes something from a list once, and keeps it for as long as the list lives. That
// gives an index to the rare long list, at no cost to the many structs that hold short ones.
// The list must not be empty and must not change, and the result must not point into it.
func Derived[T, R any](list []T, purpose string, compute func() R) R {
	key := derivation[T]{weak.Make(&list[0]), len(list), purpose}
	result, known := derived.Load(key)
	if !known {
		if result, known = derived.LoadOrStore(key, compute()); !known {
			runtime.AddCleanup(&list[0], func(key derivation[T]) { derived.Delete(key) }, key)
		}
	}
	return result.(R)
}

// IndexOf returns the position of the first item with a name, or -1. The names in a long list must not change.
func IndexOf[T any](list []T, name string, nameOf func(T) string) int {
	if len(list) < Long {
		return slices.IndexFunc(list, func(item T) bool { return nameOf(item) == name })
	}
	positions := Derived(list, "names", func() map[string]int {
		positions := make(map[string]int, len(list))
		for i, item := range slices.Backward(list) {
			positions[nameOf(item)] = i
		}
		return positions
	})
	if i, found := positions[name]; found {
		return i
	}
	return -1
}
