package lsp

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"github.com/hotc-project/hotc/internal/bind/xref"
	"github.com/hotc-project/hotc/internal/input"
	"github.com/hotc-project/hotc/ir"
)

// documentSymbol gives each section that is a map, with its keys.
func (s *server) documentSymbol(_ context.Context, p *protocol.DocumentSymbolParams) (protocol.DocumentSymbolResult, error) {
	f := s.view(p.TextDocument.URI).Self
	tree, flat := protocol.DocumentSymbolSlice{}, protocol.SymbolInformationSlice{}
	for _, section := range orZero(f.Root).Pairs {
		if section.Value.Kind != ir.MapExpr {
			continue
		}
		parent := documentSymbolOf(section, protocol.SymbolKindNamespace)
		for _, pair := range section.Value.Pairs {
			child := documentSymbolOf(pair, symbolKindOf(section.Key, s.client.allSymbolKinds))
			if f.Role == input.Template {
				if written, isText := pair.Value.Get(f.Word("type")).Text(); isText {
					child.Detail = &written
				}
			}
			parent.Children, flat = append(parent.Children, child), append(flat, informationOf(pair, child.Kind, section.Key))
		}
		tree = append(tree, parent)
	}
	if s.client.symbolTree {
		return tree, nil
	}
	return flat, nil
}

// symbolKindOf keeps to the kinds of the protocol's first version, unless the client has all.
func symbolKindOf(section string, hasAll bool) protocol.SymbolKind {
	switch strings.ToLower(section) {
	case "resources", "stacks":
		if hasAll {
			return protocol.SymbolKindObject
		}
		return protocol.SymbolKindModule
	case "conditions":
		return protocol.SymbolKindBoolean
	case "outputs":
		return protocol.SymbolKindProperty
	case "resource_registry":
		return protocol.SymbolKindClass
	}
	return protocol.SymbolKindVariable
}

// shownName is never blank, which clients refuse.
func shownName(pair ir.Pair) string { return cmp.Or(strings.TrimSpace(pair.Key), `""`) }

func documentSymbolOf(pair ir.Pair, kind protocol.SymbolKind) protocol.DocumentSymbol {
	whole := pair.KeySpan
	whole.End = max(whole.End, pair.Value.Span.End) // an alias has the earlier span of its anchor
	return protocol.DocumentSymbol{Name: shownName(pair), Kind: kind, Range: rangeOf(whole), SelectionRange: rangeOf(pair.KeySpan)}
}

func informationOf(pair ir.Pair, kind protocol.SymbolKind, container string) protocol.SymbolInformation {
	return protocol.SymbolInformation{
		BaseSymbolInformation: protocol.BaseSymbolInformation{Name: shownName(pair), Kind: kind, ContainerName: &container},
		Location:              locationOf(pair.KeySpan),
	}
}

// workspaceSymbol finds the declarations whose names have the query's letters in
// order, the shortest first.
func (s *server) workspaceSymbol(ctx context.Context, p *protocol.WorkspaceSymbolParams) ([]protocol.SymbolInformation, error) {
	indexes := s.workspace.Indexes()
	unblockQueue(ctx)
	var found []xref.Symbol
	query, seen := strings.ToLower(p.Query), map[string]bool{}
	for _, x := range indexes {
		for _, f := range x.Files {
			for _, kind := range xref.Kinds() {
				found = append(found, slices.DeleteFunc(f.Symbols(kind), func(symbol xref.Symbol) bool {
					return seen[f.Name] || !hasInOrder(strings.ToLower(symbol.Key), query)
				})...)
			}
			seen[f.Name] = true
		}
	}
	slices.SortStableFunc(found, func(a, b xref.Symbol) int { return cmp.Compare(len(a.Key), len(b.Key)) })
	symbols := []protocol.SymbolInformation{}
	for _, symbol := range found[:min(maxItems, len(found))] {
		kind := symbolKindOf(string(symbol.Kind)+"s", s.client.allWorkspaceSymbolKinds)
		symbols = append(symbols, informationOf(*symbol.Pair, kind, path.Base(symbol.File.Name)))
	}
	return symbols, nil
}
