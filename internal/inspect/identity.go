package inspect

import "github.com/hotc-project/hotc/ir"

// An Identity is equal for two values that name the same thing. It is zero for a
// value that is empty, or of which too little is known.
type Identity struct {
	Node      ir.Address // for a reference
	Text      string     // for a name or an id
	Parameter string     // for a root parameter that has no value yet
}

// IsZero reports whether the identity names nothing.
func (i Identity) IsZero() bool { return i == Identity{} }

// Identify returns what a value names.
func Identify(v ir.Value) Identity {
	if v.Kind() != ir.UnknownKind {
		return Identity{Node: v.Referent(), Text: v.Text()}
	}
	// A trail that starts at a string parameter has passed no function.
	for step := v.Trail(); step != nil; step = step.Previous {
		if p, sources := step.Parameter, v.Sources(); p != nil && p.Type.Kind == ir.StringType &&
			len(sources) == 1 && sources[0] == (ir.Source{Name: p.Name}) && startsAt(step) {
			return Identity{Parameter: p.Name}
		}
	}
	return Identity{}
}

func startsAt(read *ir.Step) bool {
	return read.Previous == nil || read.Previous.Previous == nil && read.Previous.Span == read.Parameter.NameSpan
}
