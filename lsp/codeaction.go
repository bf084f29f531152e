package lsp

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"

	"github.com/hotc-project/hotc/internal/bind/xref"
	"github.com/hotc-project/hotc/internal/certain"
	"github.com/hotc-project/hotc/ir"
)

// fixCommand carries a fix's edit for a client that takes only commands.
const fixCommand = "hotc.fix"

// codeAction offers the edits of the diagnostics on the lines of a range. Most
// editors send just the cursor's place, which need not be on the word.
func (s *server) codeAction(ctx context.Context, p *protocol.CodeActionParams) ([]protocol.CommandOrCodeAction, error) {
	actions := []protocol.CommandOrCodeAction{}
	isWanted := func(kind protocol.CodeActionKind) bool { return kind == "" || kind == protocol.CodeActionKindQuickFix }
	if only := p.Context.Only; len(only) > 0 && !slices.ContainsFunc(only, isWanted) {
		return actions, nil
	}
	v := s.view(p.TextDocument.URI)
	unblockQueue(ctx)
	results, diagnostics := v.Results(ctx)
	judge := sync.OnceValue(func() *certain.Judge { return s.workspace.Judge(v, results) })
	for _, d := range fixable(diagnostics, v.Self.File, p.Range) {
		edit := s.workspaceEdit(v, d.Edits)
		switch {
		case s.client.actionLiterals:
			action := &protocol.CodeAction{
				Title: fixTitle(d), Kind: new(protocol.CodeActionKindQuickFix), Diagnostics: []protocol.Diagnostic{s.diagnosticOf(d)}, Edit: edit,
			}
			if actions = append(actions, action); s.client.preferredActions {
				action.IsPreferred = new(judge().Allows(d))
			}
		case s.client.appliesEdits:
			argument, err := protocol.Marshal(edit)
			if err != nil {
				return nil, err
			}
			actions = append(actions, &protocol.Command{Title: fixTitle(d), Command: fixCommand, Arguments: []protocol.LSPAny{argument}})
		}
	}
	if len(actions) > 0 && !v.IsCurrent() {
		return nil, protocol.ErrContentModified
	}
	return actions, nil
}

// fixable returns the diagnostics with edits in a range, or else those on its lines.
func fixable(diagnostics []ir.Diagnostic, f *ir.File, r protocol.Range) []ir.Diagnostic {
	between := func(start, end int) []ir.Diagnostic {
		return slices.DeleteFunc(slices.Clone(diagnostics), func(d ir.Diagnostic) bool {
			return !xref.Touches(d.Span, start, end) || len(d.Edits) == 0 ||
				slices.ContainsFunc(d.Edits, func(e ir.Edit) bool { return !isOnDisk(e.Span.File.Name()) })
		})
	}
	if found := between(offsetOf(f, r.Start), offsetOf(f, r.End)); len(found) > 0 {
		return found
	}
	return between(f.Line(int(r.Start.Line)+1).Start, f.Line(int(r.End.Line)+1).End)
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

// executeCommand hands a fix's edit back to the client, to apply.
func (s *server) executeCommand(ctx context.Context, p *protocol.ExecuteCommandParams) (*none, error) {
	var params protocol.ApplyWorkspaceEditParams
	if p.Command != fixCommand || len(p.Arguments) != 1 || protocol.Unmarshal(p.Arguments[0], &params.Edit) != nil {
		return nil, jsonrpc2.Errorf(jsonrpc2.InvalidParams, "the only command is %s, with an edit", fixCommand)
	}
	unblockQueue(ctx)
	var result protocol.ApplyWorkspaceEditResult
	if _, err := s.conn.Call(ctx, "workspace/applyEdit", &params, &result); err != nil {
		return nil, refusal(err.Error())
	}
	if !result.Applied {
		return nil, refusal(cmp.Or(*orZero(result.FailureReason), "the editor did not apply the fix"))
	}
	return nil, nil
}
