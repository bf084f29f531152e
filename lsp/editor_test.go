package lsp

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
	"unicode/utf16"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"
	"golang.org/x/tools/txtar"
)

const patience = 2 * time.Minute

// An editor is a client that drives the real server over the wire.
type editor struct {
	t        testing.TB
	dir      string
	conn     jsonrpc2.Conn
	served   chan error
	offered  protocol.ServerCapabilities
	texts    map[string]string // of the open files
	versions map[string]int32

	mutex     sync.Mutex
	published []publication
	logged    []string
	asked     []string // the server's requests, each a method and its parameters
	news      chan struct{}
}

type publication struct {
	protocol.PublishDiagnosticsParams
	at time.Time
}

const ableClient = `{
	"workspace": {"workspaceEdit": {"documentChanges": true}},
	"textDocument": {
		"completion": {"completionItem": {"snippetSupport": true}}, "documentSymbol": {"hierarchicalDocumentSymbolSupport": true},
		"hover": {"contentFormat": ["markdown"]}, "publishDiagnostics": {"relatedInformation": true}, "rename": {"prepareSupport": true},
		"codeAction": {"codeActionLiteralSupport": {"codeActionKind": {"valueSet": ["quickfix"]}}}}}`

// unpack writes the files of an archive to a new folder.
func unpack(t testing.TB, archive string) string {
	dir := t.TempDir()
	for _, f := range txtar.Parse([]byte(archive)).Files {
		write(t, filepath.Join(dir, f.Name), string(f.Data))
	}
	return dir
}

func write(t testing.TB, name, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

func start(t testing.TB, archive string) *editor { return startIn(t, unpack(t, archive), ableClient) }

func startIn(t testing.TB, dir, capabilities string) *editor {
	e := connect(t, dir, func(ctx context.Context, in io.Reader, out io.Writer) error { return Serve(ctx, in, out, Options{}) })
	e.initialize(capabilities)
	return e
}

// pipe is the system's, which another process can be given as it is.
func pipe(t testing.TB) (from, to *os.File) {
	from, to, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _ = to.Close(), from.Close() })
	return from, to
}

func connect(t testing.TB, dir string, serve func(context.Context, io.Reader, io.Writer) error) *editor {
	fromServer, toClient := pipe(t)
	fromClient, toServer := pipe(t)
	e := &editor{t: t, dir: dir, served: make(chan error, 1), texts: map[string]string{}, versions: map[string]int32{}, news: make(chan struct{}, 1)}
	go func() { e.served <- serve(t.Context(), fromClient, toClient) }()
	e.conn = newConn(fromServer, toServer)
	e.conn.Go(t.Context(), e.receive)
	t.Cleanup(func() {
		e.mutex.Lock()
		defer e.mutex.Unlock()
		for _, line := range e.logged {
			t.Errorf("the server logged: %s", line)
		}
	})
	return e
}

func (e *editor) initialize(capabilities string) {
	e.offered = ask[protocol.InitializeResult](e, "initialize", protocol.LSPAny(fmt.Sprintf(`{"processId": null, "rootUri": %q, "capabilities": %s}`, uri.File(e.dir), capabilities))).Capabilities
	e.tell("initialized", none{})
}

func (e *editor) receive(_ context.Context, r *jsonrpc2.Request) (any, error) {
	p := publication{at: time.Now()}
	e.mutex.Lock()
	defer e.mutex.Unlock()
	switch r.Method() {
	case "textDocument/publishDiagnostics":
		if err := protocol.Unmarshal(bytes.Clone(r.Params()), &p.PublishDiagnosticsParams); err != nil {
			return nil, err
		}
		e.published = append(e.published, p)
	case "window/logMessage":
		e.logged = append(e.logged, string(r.Params()))
	default:
		e.asked = append(e.asked, r.Method()+" "+string(r.Params()))
	}
	select {
	case e.news <- struct{}{}:
	default:
	}
	if r.Method() == "workspace/applyEdit" {
		return protocol.ApplyWorkspaceEditResult{Applied: true}, nil
	}
	return nil, nil
}

func (e *editor) tell(method string, params any) {
	e.t.Helper()
	if err := e.conn.Notify(e.t.Context(), method, params); err != nil {
		e.t.Fatalf("%s: %v", method, err)
	}
}

func try[R any](e *editor, method string, params any) (result R, err error) {
	ctx, cancel := context.WithTimeout(e.t.Context(), patience)
	defer cancel()
	_, err = e.conn.Call(ctx, method, params, &result)
	return result, err
}

func ask[R any](e *editor, method string, params any) R {
	e.t.Helper()
	result, err := try[R](e, method, params)
	if err != nil {
		e.t.Fatalf("%s: %v", method, err)
	}
	return result
}

func (e *editor) id(name string) protocol.TextDocumentIdentifier {
	return protocol.TextDocumentIdentifier{URI: uri.File(filepath.Join(e.dir, name))}
}

func (e *editor) name(u uri.URI) string {
	return filepath.ToSlash(strings.TrimPrefix(u.FsPath(), e.dir+string(filepath.Separator)))
}

func (e *editor) text(name string) string {
	e.t.Helper()
	if text, isOpen := e.texts[name]; isOpen {
		return text
	}
	content, err := os.ReadFile(filepath.Join(e.dir, name))
	if err != nil {
		e.t.Fatal(err)
	}
	return string(content)
}

func (e *editor) open(name string) { e.openAs(name, e.text(name)) }

func (e *editor) openAs(name, text string) {
	e.texts[name] = text
	e.versions[name]++
	e.tell("textDocument/didOpen", protocol.DidOpenTextDocumentParams{TextDocument: protocol.TextDocumentItem{URI: e.id(name).URI, Version: e.versions[name], Text: text}})
}

func (e *editor) close(name string) {
	delete(e.texts, name)
	e.tell("textDocument/didClose", protocol.DidCloseTextDocumentParams{TextDocument: e.id(name)})
}

// position counts apart from the server's code, so that each checks the other.
func position(before string) protocol.Position {
	line := before[strings.LastIndexByte(before, '\n')+1:]
	return protocol.Position{Line: uint32(strings.Count(before, "\n")), Character: uint32(len(utf16.Encode([]rune(line))))}
}

func offset(text string, p protocol.Position) int {
	lines := strings.SplitAfter(text, "\n")
	return len(strings.Join(lines[:p.Line], "")) + len(string(utf16.Decode(utf16.Encode([]rune(lines[p.Line]))[:p.Character])))
}

func (e *editor) splice(name string, start, end int, with string) {
	text := e.texts[name]
	e.texts[name] = text[:start] + with + text[end:]
	e.versions[name]++
	e.tell("textDocument/didChange", protocol.DidChangeTextDocumentParams{
		TextDocument: protocol.VersionedTextDocumentIdentifier{TextDocumentIdentifier: e.id(name), Version: e.versions[name]},
		ContentChanges: []protocol.TextDocumentContentChangeEvent{&protocol.TextDocumentContentChangePartial{
			Range: protocol.Range{Start: position(text[:start]), End: position(text[:end])}, Text: with,
		}},
	})
}

// find returns the offset of the ^ in a piece of a file's text.
func (e *editor) find(name, piece string) int {
	e.t.Helper()
	at := strings.Index(e.text(name), strings.Replace(piece, "^", "", 1))
	if at < 0 {
		e.t.Fatalf("%s does not have %q", name, piece)
	}
	return at + max(0, strings.Index(piece, "^"))
}

func (e *editor) replace(name, old, with string) {
	e.t.Helper()
	at := e.find(name, old)
	e.splice(name, at, at+len(old), with)
}

func (e *editor) atOffset(name string, at int) protocol.TextDocumentPositionParams {
	return protocol.TextDocumentPositionParams{TextDocument: e.id(name), Position: position(e.text(name)[:at])}
}

func (e *editor) at(name, piece string) protocol.TextDocumentPositionParams {
	e.t.Helper()
	return e.atOffset(name, e.find(name, piece))
}

func (e *editor) covered(name string, r protocol.Range) string {
	text := e.text(name)
	return text[offset(text, r.Start):offset(text, r.End)]
}

// show writes a location as file:line:text.
func (e *editor) show(l protocol.Location) string {
	return fmt.Sprintf("%s:%d:%s", e.name(l.URI), l.Range.Start.Line+1, e.covered(e.name(l.URI), l.Range))
}

// apply returns the texts of the files that an edit changes.
func (e *editor) apply(edit protocol.WorkspaceEdit) map[string]string {
	changes := map[string][]protocol.TextEdit{}
	for u, edits := range edit.Changes {
		changes[e.name(u)] = edits
	}
	for _, change := range edit.DocumentChanges {
		d := change.(*protocol.TextDocumentEdit)
		for _, one := range d.Edits {
			if offered, ok := one.(*protocol.AnnotatedTextEdit); ok {
				one = &offered.TextEdit
			}
			changes[e.name(d.TextDocument.URI)] = append(changes[e.name(d.TextDocument.URI)], *one.(*protocol.TextEdit))
		}
	}
	texts := map[string]string{}
	for name, edits := range changes {
		old := e.text(name)
		slices.SortFunc(edits, func(a, b protocol.TextEdit) int { return offset(old, b.Range.Start) - offset(old, a.Range.Start) })
		texts[name] = old
		for _, one := range edits {
			texts[name] = texts[name][:offset(old, one.Range.Start)] + one.NewText + texts[name][offset(old, one.Range.End):]
		}
	}
	return texts
}

// publications returns those for a file so far.
func (e *editor) publications(name string) []publication {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	return slices.DeleteFunc(slices.Clone(e.published), func(p publication) bool { return p.URI != e.id(name).URI })
}

// rules lists the errors, the unknown names and the faults of scripts, each with the text that it covers.
func (e *editor) rules(name string, p publication) string {
	var list []string
	for _, d := range p.Diagnostics {
		if code := fmt.Sprint(d.Code); d.Severity == protocol.DiagnosticSeverityError || strings.HasPrefix(code, "unknown-") || code == "shell-syntax" {
			list = append(list, fmt.Sprintf("%s(%s)", d.Code, e.covered(name, d.Range)))
		}
	}
	return strings.Join(list, " ")
}

// expect waits until the diagnostics of a file's present text are as rules writes them.
func (e *editor) expect(name, want string) publication {
	e.t.Helper()
	got := "nothing yet"
	for {
		if all := e.publications(name); len(all) > 0 {
			last := all[len(all)-1]
			if version, isOpen := last.Version.Get(); !isOpen || version == e.versions[name] {
				if got = e.rules(name, last); got == want {
					return last
				}
			}
		}
		e.await(fmt.Sprintf("%q in %s, which has %q", want, name, got))
	}
}

// await waits for any message from the server.
func (e *editor) await(what string) {
	e.t.Helper()
	select {
	case <-e.news:
	case <-time.After(patience):
		e.t.Fatalf("waited in vain for %s", what)
	}
}

// settle waits for the check of all changes so far, as a request for fixes does.
func (e *editor) settle(name string) {
	e.t.Helper()
	ask[protocol.LSPAny](e, "textDocument/codeAction", protocol.CodeActionParams{TextDocument: e.id(name)})
}

func (e *editor) complete(at protocol.TextDocumentPositionParams) []protocol.CompletionItem {
	e.t.Helper()
	return ask[protocol.CompletionList](e, "textDocument/completion", at).Items
}

func labels(items []protocol.CompletionItem) (list []string) {
	for _, item := range items {
		list = append(list, item.Label)
	}
	return list
}
