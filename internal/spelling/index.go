package spelling

import (
	"hash/maphash"
	"slices"
	"strings"

	"github.com/hotc-project/hotc/internal/collect"
)

// few is the most names that an [Index] offers as they are.
const few = 300

// An Index is for names that many mistyped ones are compared with.
type Index struct {
	names []string
	seed  maphash.Seed
	forms map[uint64][]string
}

// NewIndex keeps the slice.
func NewIndex(names []string) *Index {
	x := &Index{names: names}
	if len(names) > few {
		x.seed, x.forms = maphash.MakeSeed(), map[uint64][]string{}
		for _, name := range names {
			for _, form := range x.formsOf(name) {
				x.forms[form] = append(x.forms[form], name)
			}
		}
	}
	return x
}

// Candidates returns the names to give to [Nearest]: of a few all, and of many those that may be a single slip away.
func (x *Index) Candidates(name string) (near []string) {
	if x.forms == nil {
		return x.names
	}
	for _, form := range x.formsOf(name) {
		near = append(near, x.forms[form]...)
	}
	slices.Sort(near)
	return slices.Compact(near)
}

// formsOf returns hashes of a name, and of the name less each letter. Two that are a slip apart share one.
func (x *Index) formsOf(name string) []uint64 {
	if len(name) > maxSuggestedLength {
		return nil
	}
	name = strings.ToLower(name)
	forms := []uint64{maphash.String(x.seed, name)}
	for i, letter := range name {
		forms = append(forms, maphash.String(x.seed, name[:i]+name[i+len(string(letter)):]))
	}
	return forms
}

// Among is [Index.Candidates] for the names of items. It keeps the index with a long list, which must not change.
func Among[T any](items []T, name string, nameOf func(T) string) []string {
	if len(items) <= few {
		return collect.Map(items, nameOf)
	}
	return collect.Derived(items, "spellings", func() *Index { return NewIndex(collect.Map(items, nameOf)) }).Candidates(name)
}

// Itself is the nameOf for a list of names.
func Itself[T ~string](name T) string { return string(name) }
