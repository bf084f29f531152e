// Package collect has the loops over slices and maps that the standard library lacks.
// A slice that comes out empty is nil.
package collect

import "slices"

// Map returns f of each item.
func Map[T, R any](items []T, f func(T) R) []R {
	if len(items) == 0 {
		return nil
	}
	results := make([]R, len(items))
	for i, item := range items {
		results[i] = f(item)
	}
	return results
}

// Flat joins the lists that f gives for each item.
func Flat[T, R any](items []T, f func(T) []R) (results []R) {
	for _, item := range items {
		results = append(results, f(item)...)
	}
	return results
}

// Where returns the items that pass the test, in a new slice.
func Where[T any](items []T, test func(T) bool) (kept []T) {
	for _, item := range items {
		if test(item) {
			kept = append(kept, item)
		}
	}
	return kept
}

// First returns the first item that passes the test, or the zero value.
func First[T any](items []T, test func(T) bool) (first T) {
	if i := slices.IndexFunc(items, test); i >= 0 {
		return items[i]
	}
	return first
}

// Push is append for a list that may get very long. It doubles the room, and so leaves a quarter of the garbage.
func Push[T any](items []T, item T) []T {
	if len(items) == cap(items) {
		items = append(make([]T, 0, max(2*len(items), 8)), items...)
	}
	return append(items, item)
}

// Add appends an item to a short list, unless it is there.
func Add[T comparable](items []T, item T) []T {
	if slices.Contains(items, item) {
		return items
	}
	return append(items, item)
}

// Distinct keeps the first of the items that have the same key.
func Distinct[T any, K comparable](items []T, key func(T) K) []T {
	seen := map[K]bool{}
	return Where(items, func(item T) bool { return IsNew(seen, key(item)) })
}

// Union returns the strings of both lists in order, each once.
func Union(a, b []string) []string {
	all := slices.Concat(a, b)
	slices.Sort(all)
	return slices.Compact(all)
}

// Set returns the items as the keys of a map.
func Set[T comparable](items []T) map[T]bool {
	set := make(map[T]bool, len(items))
	for _, item := range items {
		set[item] = true
	}
	return set
}

// IsNew adds a key to a set, and reports whether it was missing.
func IsNew[K comparable](set map[K]bool, key K) bool {
	had := set[key]
	set[key] = true
	return !had
}

// Put sets a key, in a map that is made only once it is needed.
func Put[M ~map[K]V, K comparable, V any](m *M, key K, value V) {
	if *m == nil {
		*m = M{}
	}
	(*m)[key] = value
}

// Cached returns a key's value, which it computes and puts there the first time.
func Cached[M ~map[K]V, K comparable, V any](m *M, key K, compute func() V) V {
	value, known := (*m)[key]
	if !known {
		value = compute()
		Put(m, key, value)
	}
	return value
}
