package lsp

import (
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/lsp/internal/index"
	"github.com/hotc-project/hotc/lsp/internal/workspace"
)

func (s *server) didOpen(p *protocol.DidOpenTextDocumentParams) {
	if name := nameOf(p.TextDocument.URI); name != "" {
		s.workspace.Set(name, p.TextDocument.Text, p.TextDocument.Version)
	}
}

func (s *server) didChange(p *protocol.DidChangeTextDocumentParams) {
	name := nameOf(p.TextDocument.URI)
	text, version := s.workspace.Buffer(name)
	if version == nil {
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

// diskChanged takes the client's word only as a cue to look, since a folder's
// event stands for all in it.
func (s *server) diskChanged(*none) { s.workspace.Refresh() }

// view returns an empty file with no role for a document that is no file.
func (s *server) view(u uri.URI) workspace.View {
	if name := nameOf(u); name != "" {
		return s.workspace.View(name)
	}
	nothing := &index.File{}
	nothing.File = ir.NewFile("", "")
	return workspace.View{Index: index.New(index.Project{}), Self: nothing}
}

// viewAt also returns the offset of a position.
func (s *server) viewAt(p protocol.TextDocumentPositionParams) (workspace.View, int) {
	v := s.view(p.TextDocument.URI)
	return v, offsetOf(v.Self.File, p.Position)
}

// workspaceEdit names the version of each buffer if it can, so that the client
// refuses edits that come too late.
func (s *server) workspaceEdit(edits []ir.Edit) *protocol.WorkspaceEdit {
	result := &protocol.WorkspaceEdit{}
	documents := map[string]*protocol.TextDocumentEdit{}
	for _, edit := range edits {
		name, change := edit.Span.File.Name(), protocol.TextEdit{Range: rangeOf(edit.Span), NewText: edit.Text}
		if !s.client.versionedEdits {
			if result.Changes == nil {
				result.Changes = map[uri.URI][]protocol.TextEdit{}
			}
			result.Changes[uriOf(name)] = append(result.Changes[uriOf(name)], change)
			continue
		}
		d := documents[name]
		if d == nil {
			d = &protocol.TextDocumentEdit{}
			d.TextDocument.URI = uriOf(name)
			_, d.TextDocument.Version = s.workspace.Buffer(name)
			documents[name], result.DocumentChanges = d, append(result.DocumentChanges, d)
		}
		d.Edits = append(d.Edits, &change)
	}
	return result
}
