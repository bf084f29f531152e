package lsp

import (
	"cmp"
	"context"
	"path"
	"slices"

	"go.lsp.dev/protocol"

	"github.com/hotc-project/hotc/internal/bind/xref"
	"github.com/hotc-project/hotc/internal/rulename"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/lsp/internal/rename"
	"github.com/hotc-project/hotc/lsp/internal/workspace"
)

func (s *server) prepareRename(ctx context.Context, p *protocol.PrepareRenameParams) (*protocol.PrepareRenamePlaceholder, error) {
	v, offset := s.viewAt(p.TextDocumentPositionParams)
	at := v.At(v.Self, offset)
	if len(at) == 0 {
		return nil, lostKey(v, offset)
	}
	unblockQueue(ctx)
	if _, err := rename.Prepare(ctx, v.Index, at); err != nil {
		return nil, refusal(err.Error())
	}
	return &protocol.PrepareRenamePlaceholder{Range: rangeOf(at[0].Span), Placeholder: at[0].Name}, nil
}

func (s *server) rename(ctx context.Context, p *protocol.RenameParams) (*protocol.WorkspaceEdit, error) {
	s.workspace.Refresh() // an edit to a file as it was a second ago would spoil it
	v, offset := s.viewAt(p.TextDocumentPositionParams)
	at := v.At(v.Self, offset)
	if len(at) == 0 {
		return nil, cmp.Or(lostKey(v, offset), refusal("there is no parameter, resource, output or condition here"))
	}
	unblockQueue(ctx)
	renaming, err := rename.Prepare(ctx, v.Index, at)
	if err != nil {
		return nil, refusal(err.Error())
	}
	edits, err := renaming.To(ctx, p.NewName)
	if err != nil {
		return nil, refusal(err.Error())
	}
	moves, err := renaming.Moves(ctx, v.Stacks, p.NewName)
	if err != nil {
		return nil, refusal(err.Error())
	}
	if !v.IsCurrent() {
		return nil, protocol.ErrContentModified
	}
	result := s.workspaceEdit(v, append(edits, moves...))
	if len(moves) > 0 && s.client.annotatedEdits {
		offer(result, moves[0].Span.File.Name(), "Keep it in the cloud", "adds the move to hotc.yaml, without which an apply deletes the resource and makes a new one")
	}
	return result, nil
}

// lostKey says why a key that looks like a name is none, if a later one repeats it.
func lostKey(v workspace.View, offset int) error {
	for _, d := range v.Self.Findings {
		if d.Rule == rulename.DuplicateKey && slices.ContainsFunc(d.Related, func(r ir.Related) bool { return xref.Touches(r.Span, offset, offset) }) {
			return refusal("this key is given again at " + path.Base(d.Span.String()) + ": remove one of the two first")
		}
	}
	return nil
}
