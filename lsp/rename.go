package lsp

import (
	"context"

	"go.lsp.dev/protocol"
)

func (s *server) prepareRename(ctx context.Context, p *protocol.PrepareRenameParams) (*protocol.PrepareRenamePlaceholder, error) {
	v, offset := s.viewAt(p.TextDocumentPositionParams)
	at := v.At(v.Self, offset)
	if len(at) == 0 {
		return nil, nil
	}
	stepAside(ctx)
	if _, err := v.PrepareRename(ctx, at); err != nil {
		return nil, refusal(err.Error())
	}
	return &protocol.PrepareRenamePlaceholder{Range: rangeOf(at[0].Span), Placeholder: at[0].Name}, nil
}

func (s *server) rename(ctx context.Context, p *protocol.RenameParams) (*protocol.WorkspaceEdit, error) {
	s.workspace.Refresh() // an edit to a file as it was a second ago would spoil it
	v, offset := s.viewAt(p.TextDocumentPositionParams)
	at := v.At(v.Self, offset)
	if len(at) == 0 {
		return nil, refusal("there is no parameter, resource, output or condition here")
	}
	stepAside(ctx)
	renaming, err := v.PrepareRename(ctx, at)
	if err != nil {
		return nil, refusal(err.Error())
	}
	edits, err := renaming.To(ctx, p.NewName)
	if err != nil {
		return nil, refusal(err.Error())
	}
	if !v.IsCurrent() {
		return nil, protocol.ErrContentModified
	}
	return s.workspaceEdit(v, edits), nil
}
