package lsp

import (
	"go.lsp.dev/protocol"

	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/lsp/internal/workspace"
)

// workspaceEdit names the version of each buffer if it can, so that the client
// refuses edits that come too late.
func (s *server) workspaceEdit(v workspace.View, edits []ir.Edit) *protocol.WorkspaceEdit {
	result := &protocol.WorkspaceEdit{}
	documents := map[string]*protocol.TextDocumentEdit{}
	for _, edit := range edits {
		name, change := edit.Span.File.Name(), protocol.TextEdit{Range: rangeOf(edit.Span), NewText: edit.Text}
		if !s.client.versionedEdits {
			collect.Put(&result.Changes, uriOf(name), append(result.Changes[uriOf(name)], change))
			continue
		}
		d := documents[name]
		if d == nil {
			d = &protocol.TextDocumentEdit{}
			d.TextDocument.URI, d.TextDocument.Version = uriOf(name), v.Version(name)
			documents[name], result.DocumentChanges = d, append(result.DocumentChanges, d)
		}
		d.Edits = append(d.Edits, &change)
	}
	return result
}

// offer has the client ask before it makes the edits to one file.
func offer(result *protocol.WorkspaceEdit, name, label, description string) {
	const id = "offer"
	for _, change := range result.DocumentChanges {
		d, _ := change.(*protocol.TextDocumentEdit)
		if d.TextDocument.URI != uriOf(name) {
			continue
		}
		for i, edit := range d.Edits {
			plain, _ := edit.(*protocol.TextEdit)
			d.Edits[i] = &protocol.AnnotatedTextEdit{TextEdit: *plain, AnnotationID: id}
		}
		result.ChangeAnnotations = map[protocol.ChangeAnnotationIdentifier]protocol.ChangeAnnotation{
			id: {Label: label, Description: &description, NeedsConfirmation: new(true)},
		}
	}
}
