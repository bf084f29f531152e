package guest

import (
	"slices"
	"strings"

	"github.com/hotc-project/hotc/internal/types"
	"github.com/hotc-project/hotc/ir"
)

// Texts calls visit on each known piece of text in v, and reports whether that
// was all of it, apart from references to other nodes.
func Texts(v ir.Value, visit func(string)) (complete bool) {
	complete = true
	for _, item := range v.Items() {
		complete = Texts(item, visit) && complete
	}
	for _, e := range v.Entries() {
		visit(e.Key)
		complete = Texts(e.Value, visit) && complete
	}
	parts := v.Parts()
	for _, part := range parts {
		if part.Kind() == ir.StringKind {
			visit(part.Text())
		}
	}
	// A hole inside a text is taken for a name or an address, not for a script.
	return complete && (len(parts) > 1 || !v.IsHole() || v.Kind() == ir.ReferenceKind)
}

// UserData returns what a server boots with.
func UserData(server *ir.Node) ir.Value {
	return server.Properties.Get(types.Of(server.Type).Spell("user_data"))
}

// BootTexts is like Texts for a server's user data, with the configs that it is
// made of at any depth.
func BootTexts(graph *ir.Graph, server *ir.Node, visit func(string)) (complete bool) {
	complete = true
	seen := map[*ir.Node]bool{}
	for queue := []ir.Value{UserData(server)}; len(queue) > 0; queue = queue[1:] {
		complete = Texts(queue[0], visit) && complete
		for _, source := range queue[0].Sources() {
			if config := graph.Node(source.Node); Configs.Has(config) && !seen[config] {
				seen[config], queue = true, append(queue, config.Given)
			}
		}
	}
	return complete
}

// BootMentions reports whether a server's user data has one of the words.
func BootMentions(graph *ir.Graph, server *ir.Node, words ...string) (found bool) {
	BootTexts(graph, server, func(text string) { found = found || Mentions(text, words...) })
	return found
}

// Mentions reports whether the text has one of the words.
func Mentions(text string, words ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(text, word) })
}
