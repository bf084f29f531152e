package property

import (
	"github.com/hotc-project/hotc/internal/inspect"
	"github.com/hotc-project/hotc/ir"
)

// Identity returns what the value names.
func (f Field) Identity() inspect.Identity { return inspect.Identify(f.Value) }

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
