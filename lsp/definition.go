package lsp

import (
	"context"

	"go.lsp.dev/protocol"

	"github.com/hotc-project/hotc/internal/bind/xref"
	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/lsp/internal/workspace"
)

// definition leads from a name to its declarations, from a path to its file, and
// from a type through the registry.
func (s *server) definition(ctx context.Context, p *protocol.DefinitionParams) ([]protocol.Location, error) {
	v, offset := s.viewAt(p.TextDocumentPositionParams)
	locations := []protocol.Location{}
	for _, symbol := range xref.SymbolsOf(v.At(v.Self, offset)) {
		if !ir.InLibrary(symbol.KeySpan.File) {
			locations = append(locations, locationOf(symbol.KeySpan))
		}
	}
	for span, name := range v.Self.Links {
		if xref.Touches(span, offset, offset) && s.workspace.Exists(name) {
			return []protocol.Location{{URI: uriOf(name)}}, nil
		}
	}
	for _, m := range meaningsAt(ctx, v, offset) {
		var place protocol.Location
		switch {
		case m.Template != nil && !ir.InLibrary(m.Template.File):
			place.URI = uriOf(m.Template.Name)
		case len(m.Chain) > 0: // a built-in type has no file, so the way ends at its mapping
			place = locationOf(m.Chain[len(m.Chain)-1].TargetSpan)
		default:
			continue
		}
		locations = collect.Add(locations, place)
	}
	return locations, nil
}

func meaningsAt(ctx context.Context, v workspace.View, offset int) []xref.Meaning {
	if d, isType := v.DefinitionAt(v.Self, offset); isType {
		return explainer(ctx, v).Resolve(d)
	}
	_, meanings := v.MappingAt(v.Self, offset)
	return meanings
}
