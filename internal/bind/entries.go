package bind

import (
	"path"
	"slices"
	"strings"

	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/ir"
)

// Settings returns the hooks and the restricted actions of the named resource.
func (s *Scope) Settings(resource string) (hooks, restricted []string) {
	for _, entry := range s.resources {
		if Matches(entry.Name, resource) {
			hooks = append(hooks, entry.Hooks...)
			restricted = append(restricted, entry.RestrictedActions...)
		}
	}
	return hooks, restricted
}

// nestedEntries returns the entries for the stack inside a resource. Those
// under its exact name replace those of the same name under a pattern.
func nestedEntries(entries []*ir.ResourceEntry, resource string) []*ir.ResourceEntry {
	var nested []*ir.ResourceEntry
	take := func(from *ir.ResourceEntry) {
		nested = slices.DeleteFunc(nested, func(e *ir.ResourceEntry) bool { return findEntry(from.Resources, e.Name) != nil })
		nested = append(nested, from.Resources...)
	}
	for _, entry := range entries {
		if Matches(entry.Name, resource) {
			take(entry)
		}
	}
	if exact := findEntry(entries, resource); exact != nil {
		take(exact)
	}
	return nested
}

func findEntry(entries []*ir.ResourceEntry, name string) *ir.ResourceEntry {
	return collect.First(entries, func(entry *ir.ResourceEntry) bool { return entry.Name == name })
}

var fnmatchToPath = strings.NewReplacer(`\`, `\\`, "[!", "[^", "[^", `[\^`)

// Matches reports whether the name of an entry, which may be a pattern, is for a resource.
// It follows Python's fnmatch, where a malformed pattern is plain text.
func Matches(pattern, name string) bool {
	matched, err := path.Match(fnmatchToPath.Replace(pattern), name)
	return matched || err != nil && pattern == name
}
