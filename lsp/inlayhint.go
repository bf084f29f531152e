package lsp

import (
	"context"
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"github.com/hotc-project/hotc/internal/bind"
	"github.com/hotc-project/hotc/internal/bind/xref"
	"github.com/hotc-project/hotc/internal/input"
)

// inlayHint shows after each mapped type what it resolves to.
func (s *server) inlayHint(ctx context.Context, p *protocol.InlayHintParams) ([]protocol.InlayHint, error) {
	const most = 3
	v, hints := s.view(p.TextDocument.URI), []protocol.InlayHint{}
	if v.Self.Role != input.Template {
		return hints, nil
	}
	e := explainer(ctx, v)
	start, end := offsetOf(v.Self.File, p.Range.Start), offsetOf(v.Self.File, p.Range.End)
	for _, d := range v.Definitions(v.Self) {
		written, _ := d.Type.Text()
		if !xref.Touches(d.Type.Span, start, end) || bind.IsTemplate(written) {
			continue
		}
		var targets []string
		for _, m := range e.Resolve(d) {
			if target := e.Target(m); target != written && !slices.Contains(targets, target) {
				targets = append(targets, target)
			}
		}
		if len(targets) > most {
			targets = append(targets[:most], "…")
		}
		if len(targets) > 0 {
			hints = append(hints, protocol.InlayHint{
				Position: positionOf(v.Self.File, d.Type.Span.End), Label: protocol.String("→ " + strings.Join(targets, " | ")),
				Kind: protocol.InlayHintKindType, PaddingLeft: new(true),
			})
		}
	}
	return hints, nil
}

// refreshHints tells the client of each finished check, since a hint in one file
// can follow from another. A client that refuses loses only promptness.
func (s *server) refreshHints() {
	for s.client.hintRefresh {
		select {
		case <-s.work.Done():
			return
		case <-s.settled:
			_, _ = s.conn.Call(s.work, "workspace/inlayHint/refresh", nil, nil)
		}
	}
}

func (s *server) settle() {
	select {
	case s.settled <- struct{}{}:
	default:
	}
}
