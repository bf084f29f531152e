package lsp

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"go.lsp.dev/protocol"

	"github.com/hotc-project/hotc/ir"
)

func (s *server) documentLink(_ context.Context, p *protocol.DocumentLinkParams) ([]protocol.DocumentLink, error) {
	names, links := s.view(p.TextDocument.URI).Self.Links, []protocol.DocumentLink{}
	for _, span := range slices.SortedFunc(maps.Keys(names), func(a, b ir.Span) int { return cmp.Compare(a.Start, b.Start) }) {
		if s.workspace.Exists(names[span]) {
			links = append(links, protocol.DocumentLink{Range: rangeOf(span), Target: new(uriOf(names[span]))})
		}
	}
	return links, nil
}
