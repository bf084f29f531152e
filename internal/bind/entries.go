package bind

import (
	"slices"

	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/ir"
)

// A level is the entries under "resources", or under one of those.
type level struct {
	entries  []*entry
	byName   map[string]*entry
	patterns patterns
}

type entry struct {
	*ir.ResourceEntry
	nested *level // nil if it has none
}

// levels are the entries that a stack sees. One in a later level replaces that of the same name in an earlier.
type levels []*level

func newLevel(written []*ir.ResourceEntry) *level {
	if len(written) == 0 {
		return nil
	}
	l := &level{entries: collect.Map(written, func(e *ir.ResourceEntry) *entry { return &entry{e, newLevel(e.Resources)} })}
	for _, e := range slices.Backward(l.entries) {
		collect.Put(&l.byName, e.Name, e)
	}
	l.patterns = newPatterns(collect.Map(written, func(e *ir.ResourceEntry) string { return e.Name }))
	return l
}

// with adds a level, which may be nil.
func (ls levels) with(l *level) levels {
	if l == nil {
		return ls
	}
	return append(ls, l)
}

// exact returns the entry of a name, or nil.
func (ls levels) exact(name string) *entry {
	for _, l := range slices.Backward(ls) {
		if e := l.byName[name]; e != nil {
			return e
		}
	}
	return nil
}

// matching returns the entries that are for a resource, in order.
func (ls levels) matching(resource string) (found []*entry) {
	for depth, l := range ls {
		for _, i := range l.patterns.matching(resource) {
			if e := l.entries[i]; ls[depth+1:].exact(e.Name) == nil {
				found = append(found, e)
			}
		}
	}
	return found
}

// inside returns the entries for the stack inside a resource. Those
// under its exact name replace those of the same name under a pattern.
func (ls levels) inside(resource string) (nested levels) {
	exact := ls.exact(resource)
	for _, e := range ls.matching(resource) {
		if e != exact {
			nested = nested.with(e.nested)
		}
	}
	if exact != nil {
		nested = nested.with(exact.nested)
	}
	return nested
}

// Settings returns the hooks and the restricted actions of the named resource.
func (s *Scope) Settings(resource string) (hooks, restricted []string) {
	for _, e := range s.resources.matching(resource) {
		hooks = append(hooks, e.Hooks...)
		restricted = append(restricted, e.RestrictedActions...)
	}
	return hooks, restricted
}
