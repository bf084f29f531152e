package ir

import (
	"strings"

	"github.com/hotc-project/hotc/internal/library"
)

// InLibrary reports whether f, which may be nil, is a file of the library.
func InLibrary(f *File) bool { return f != nil && strings.HasPrefix(f.name, library.Folder) }

// IsLibrary reports whether the node is of a library type.
func (n *Node) IsLibrary() bool { return n.Provider != nil && InLibrary(n.Provider.File) }

// Owner returns the node of a library type that n is a part of, or else n.
func (n *Node) Owner() *Node {
	if n.Stack != nil && n.Stack.Parent != nil && n.Stack.Parent.IsLibrary() {
		return n.Stack.Parent
	}
	return n
}

// OwnersProperty returns the property of n's owner that a property of n takes
// its value from, or "" if the user has given none.
func (n *Node) OwnersProperty(property string) string {
	return n.Owner().givenIn(n.Resource.Properties.Get(property))
}

// givenIn returns the first property of n that an expression of its template reads.
func (n *Node) givenIn(e *Expr) (property string) {
	e.Walk(func(e *Expr) bool {
		if ref, reads := e.Term.(*ParameterRef); reads && property == "" && !n.Given.Get(ref.Name.Scalar.Text()).IsNull() {
			property = ref.Name.Scalar.Text()
		}
		return property == ""
	})
	return property
}

// UsersPlace returns the span, unless it is in the library. Then it returns the
// place in the user's template that has n use that part of the library.
func (n *Node) UsersPlace(span Span) Span {
	if !InLibrary(span.File) {
		return span
	}
	owner := n.Owner()
	if !owner.IsLibrary() || owner.Provider.File != span.File {
		return n.Resource.NameSpan
	}
	for _, r := range owner.Provider.Resources {
		for _, pair := range r.Properties.Entries() {
			if pair.KeySpan == span || pair.Value.Place().Contains(span) {
				return owner.Place(owner.givenIn(pair.Value))
			}
		}
	}
	return owner.Resource.NameSpan
}
