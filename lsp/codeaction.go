package lsp

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"github.com/hotc-project/hotc/ir"
)

// codeAction offers the edits of the diagnostics in a range.
func (s *server) codeAction(ctx context.Context, p *protocol.CodeActionParams) ([]protocol.CodeAction, error) {
	actions := []protocol.CodeAction{}
	if only := p.Context.Only; len(only) > 0 && !slices.Contains(only, protocol.CodeActionKindQuickFix) {
		return actions, nil
	}
	v := s.view(p.TextDocument.URI)
	stepAside(ctx)
	_, diagnostics := s.workspace.Results(ctx, v)
	start, end := offsetOf(v.Self.File, p.Range.Start), offsetOf(v.Self.File, p.Range.End)
	for _, d := range diagnostics {
		if len(d.Edits) > 0 && touches(d.Span, start, end) {
			actions = append(actions, protocol.CodeAction{
				Title: fixTitle(d), Kind: new(protocol.CodeActionKindQuickFix), IsPreferred: new(true),
				Diagnostics: []protocol.Diagnostic{diagnosticOf(d)}, Edit: s.workspaceEdit(d.Edits),
			})
		}
	}
	if len(actions) > 0 && !s.workspace.IsCurrent(v) {
		return nil, protocol.ErrContentModified
	}
	return actions, nil
}

// fixTitle uses the diagnostic's words and not the edit's text, which may hold a secret.
func fixTitle(d ir.Diagnostic) string {
	if name, isGuess := strings.CutPrefix(d.Help, "did you mean "); isGuess {
		return "Change to " + strings.TrimSuffix(name, "?")
	}
	if d.Help != "" {
		return "Fix: " + d.Help
	}
	return fmt.Sprintf("Fix this %s finding", d.Rule)
}
