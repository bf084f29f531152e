package lsp

import (
	"cmp"
	"fmt"
	"path"

	"go.lsp.dev/protocol"

	"github.com/hotc-project/hotc/ir"
)

func (s *server) publish(name string, version *int32, diagnostics []ir.Diagnostic) {
	if !isOnDisk(name) {
		return
	}
	p := &protocol.PublishDiagnosticsParams{URI: uriOf(name), Diagnostics: make([]protocol.Diagnostic, len(diagnostics))}
	if version != nil {
		p.Version.Set(*version)
	}
	for i, d := range diagnostics {
		p.Diagnostics[i] = s.diagnosticOf(d)
	}
	s.notify("textDocument/publishDiagnostics", p)
}

func (s *server) diagnosticOf(d ir.Diagnostic) protocol.Diagnostic {
	message := d.Message
	for _, more := range []struct{ label, text string }{{"", d.Label}, {"effect: ", d.Effect}, {"help: ", d.Help}} {
		if more.text != "" {
			message += "\n" + more.label + more.text
		}
	}
	severities := [...]protocol.DiagnosticSeverity{
		ir.Error: protocol.DiagnosticSeverityError, ir.Warning: protocol.DiagnosticSeverityWarning, ir.Info: protocol.DiagnosticSeverityInformation,
	}
	result := protocol.Diagnostic{
		Range: rangeOf(d.Span), Severity: severities[d.Severity], Code: protocol.String(d.Rule), Source: protocol.NewOptional("hotc"),
	}
	for _, r := range d.Related {
		switch text := cmp.Or(r.Message, "related"); {
		case !r.Span.IsValid() || !isOnDisk(r.Span.File.Name()):
		case s.client.relatedPlaces:
			result.RelatedInformation = append(result.RelatedInformation, protocol.DiagnosticRelatedInformation{Location: locationOf(r.Span), Message: text})
		default:
			message += fmt.Sprintf("\n%s:%d: %s", path.Base(r.Span.File.Name()), r.Span.File.Position(r.Span.Start).Line, text)
		}
	}
	result.Message = protocol.String(message)
	return result
}
