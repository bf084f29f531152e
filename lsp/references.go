package lsp

import (
	"context"

	"go.lsp.dev/protocol"

	"github.com/hotc-project/hotc/internal/bind/xref"
)

func (s *server) references(ctx context.Context, p *protocol.ReferenceParams) ([]protocol.Location, error) {
	v, offset := s.viewAt(p.TextDocumentPositionParams)
	at, locations := v.At(v.Self, offset), []protocol.Location{}
	if len(at) == 0 {
		return locations, nil
	}
	unblockQueue(ctx)
	found, err := v.References(ctx, at)
	for _, o := range found {
		if o.Form != xref.Declaration || p.Context.IncludeDeclaration {
			locations = append(locations, locationOf(o.Span))
		}
	}
	return locations, err
}
