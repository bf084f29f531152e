package property

import "github.com/hotc-project/hotc/ir"

// An Identity is equal for two values that name the same thing. It is zero for a
// value that is empty, or of which too little is known.
type Identity struct {
	Node      ir.Address // for a reference
	Text      string     // for a name or an id
	Parameter string     // for a root parameter that has no value yet
}

// Identity returns what the value names.
func (f Field) Identity() Identity {
	if f.Kind() != ir.UnknownKind {
		return Identity{Node: f.Referent(), Text: f.Text()}
	}
	// A trail that starts at a string parameter has passed no function.
	for step := f.Trail(); step != nil; step = step.Previous {
		if p, sources := step.Parameter, f.Sources(); p != nil && p.Type.Kind == ir.StringType &&
			len(sources) == 1 && sources[0] == (ir.Source{Name: p.Name}) && startsAt(step) {
			return Identity{Parameter: p.Name}
		}
	}
	return Identity{}
}

func startsAt(read *ir.Step) bool {
	return read.Previous == nil || read.Previous.Previous == nil && read.Previous.Span == read.Parameter.NameSpan
}

// IsZero reports whether the identity names nothing.
func (i Identity) IsZero() bool { return i == Identity{} }

// Describe names what a field's value stands for: a resource of the stack as its
// template does, and anything else by its text.
func Describe(g *ir.Graph, f Field) string {
	switch id := f.Identity(); {
	case id.Node != "" && g.Node(id.Node) != nil:
		return Name(g.Node(id.Node))
	case id.Parameter != "":
		return "in parameter " + id.Parameter
	}
	return f.String()
}
