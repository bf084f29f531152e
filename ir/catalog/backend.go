// Package catalog describes what a stack is checked against: a cloud as a [Target],
// what a [Backend] runs, and a resource type of one's own as a [TypeSchema].
package catalog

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
