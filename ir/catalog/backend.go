package catalog

import "slices"

// A Backend tells the analyzer what a backend supports.
type Backend struct {
	Name                  string
	Types                 []string            // nil if it runs any
	UnsupportedProperties map[string][]string // by type, as dotted paths
	// Transports is nil for a backend that leaves guests to Heat. Any other is taken
	// to use temp URLs wherever a template leaves it the choice.
	Transports []string
	// UsesHeat is set if Heat runs the stack, so that hotc has no part in the run.
	UsesHeat bool
}

// Runs reports whether the backend runs a type. b may be nil, and then runs any.
// Heat runs any but hotc's own.
func (b *Backend) Runs(typeName string) bool {
	if b != nil && b.UsesHeat && Base(typeName) != typeName {
		return false
	}
	return b == nil || b.Types == nil || slices.Contains(b.Types, typeName)
}
