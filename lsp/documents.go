package lsp

import (
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/lsp/internal/workspace"
)

func (s *server) didOpen(p *protocol.DidOpenTextDocumentParams) {
	if name := nameOf(p.TextDocument.URI); name != "" {
		s.workspace.Set(name, p.TextDocument.Text, p.TextDocument.Version)
	}
}

func (s *server) didChange(p *protocol.DidChangeTextDocumentParams) {
	name := nameOf(p.TextDocument.URI)
	text, isOpen := s.workspace.Buffer(name)
	if !isOpen {
		return
	}
	for _, event := range p.ContentChanges {
		switch change := event.(type) {
		case *protocol.TextDocumentContentChangeWholeDocument:
			text = change.Text
		case *protocol.TextDocumentContentChangePartial:
			f := ir.NewFile(name, text)
			start, end := offsetOf(f, change.Range.Start), offsetOf(f, change.Range.End)
			text = text[:min(start, end)] + change.Text + text[max(start, end):]
		}
	}
	s.workspace.Set(name, text, p.TextDocument.Version)
}

func (s *server) didClose(p *protocol.DidCloseTextDocumentParams) {
	if name := nameOf(p.TextDocument.URI); name != "" {
		s.workspace.Close(name)
	}
}

func (s *server) view(u uri.URI) workspace.View { return s.workspace.View(nameOf(u)) }

// viewAt also returns the offset of a position.
func (s *server) viewAt(p protocol.TextDocumentPositionParams) (workspace.View, int) {
	v := s.view(p.TextDocument.URI)
	return v, offsetOf(v.Self.File, p.Position)
}
