package lsp

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"
	"testing"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"

	"github.com/hotc-project/hotc/analyzer"
	"github.com/hotc-project/hotc/analyzer/rule"
)

func codeOf(err error) jsonrpc2.Code {
	if e, ok := errors.AsType[*jsonrpc2.Error](err); ok {
		return e.Code
	}
	return 0
}

func serveWith(options Options) func(context.Context, io.Reader, io.Writer) error {
	return func(ctx context.Context, in io.Reader, out io.Writer) error { return Serve(ctx, in, out, options) }
}

func TestLifecycle(t *testing.T) {
	e := connect(t, unpack(t, shop), serveWith(Options{}))
	refused := func(method string, params any, want jsonrpc2.Code) {
		t.Helper()
		if _, err := try[protocol.LSPAny](e, method, params); codeOf(err) != want {
			t.Errorf("%s gave %v, want code %d", method, err, want)
		}
	}
	refused("textDocument/hover", e.at("main.yaml", "size"), codeNotInitialized)
	e.initialize("{}")
	e.tell("$/unheard-of", none{})
	refused("textDocument/unheard-of", none{}, jsonrpc2.MethodNotFound)
	refused("textDocument/hover", protocol.LSPAny(`{"position": "here"}`), jsonrpc2.InvalidParams)
	refused("textDocument/hover", protocol.LSPAny(`{"textDocument": {"uri": "untitled:1"}, "position": {"line": 9, "character": 9}}`), 0)
	refused("shutdown", nil, 0)
	refused("textDocument/hover", e.at("main.yaml", "size"), jsonrpc2.InvalidRequest)
	e.tell("exit", nil)
	if err := <-e.served; err != nil {
		t.Errorf("an orderly exit gave %v", err)
	}

	e = start(t, shop)
	e.tell("exit", nil)
	if <-e.served == nil {
		t.Error("an exit with no shutdown gave no error")
	}
}

// takeLog returns what the server has logged, which is then no failure.
func (e *editor) takeLog() string {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	log := strings.Join(e.logged, "\n")
	e.logged = nil
	return log
}

func TestPanicsAndCancellation(t *testing.T) {
	e := connect(t, unpack(t, shop), func(ctx context.Context, in io.Reader, out io.Writer) error {
		s := newServer(ctx, in, out, Options{})
		s.handlers["panic"] = func(context.Context, []byte) (any, error) { panic("boom") }
		return s.serve()
	})
	e.initialize(ableClient)
	e.tell("panic", none{})
	if _, err := try[protocol.LSPAny](e, "panic", none{}); codeOf(err) != jsonrpc2.InternalError {
		t.Errorf("a panic gave %v", err)
	}
	if log := e.takeLog(); strings.Count(log, "boom") != 2 {
		t.Errorf("the log has %s", log)
	}
	e.open("main.yaml")
	e.expect("main.yaml", "")
}

func TestPanicInACheck(t *testing.T) {
	faulty := &rule.Rule{Name: "faulty", Run: func(p *rule.Pass) {
		if p.Graph.Program.Root.Resource("bomb") != nil {
			panic("boom")
		}
	}}
	e := connect(t, unpack(t, shop), serveWith(Options{Check: analyzer.Options{Extra: []*rule.Rule{faulty}}}))
	e.initialize(ableClient)
	e.open("main.yaml")
	e.replace("main.yaml", "farm:", "bomb:")
	e.settle("main.yaml")
	e.replace("main.yaml", "bomb:", "farm:")
	e.replace("main.yaml", "condition: large", "condition: lrage")
	e.expect("main.yaml", "unknown-condition(lrage)")
	if log := e.takeLog(); !strings.Contains(log, "boom") {
		t.Errorf("the log has %q", log)
	}
}

// A gate is a rule that holds up the check of a stack until the test lets it go.
type gate struct{ entered, leave chan struct{} }

func startGated(t *testing.T) (*editor, gate) {
	g := gate{make(chan struct{}), make(chan struct{})}
	wait := &rule.Rule{Name: "gate", Run: func(p *rule.Pass) {
		if len(p.Graph.Program.Environment.Files) == 0 {
			return
		}
		select {
		case g.entered <- struct{}{}:
			<-g.leave
		case <-t.Context().Done():
		}
	}}
	e := connect(t, unpack(t, shop), serveWith(Options{Check: analyzer.Options{Extra: []*rule.Rule{wait}}}))
	e.initialize(ableClient)
	return e, g
}

func TestStaleWorkIsDropped(t *testing.T) {
	e, g := startGated(t)
	e.openAs("main.yaml", strings.Replace(e.text("main.yaml"), "condition: large", "condition: lrage", 1))
	<-g.entered

	// A hover waits for the check, and can be cancelled meanwhile.
	const id = 2 // after initialize
	hovered := make(chan error)
	go func() {
		_, err := try[protocol.LSPAny](e, "textDocument/hover", e.at("main.yaml", "size"))
		hovered <- err
	}()
	for waiting := true; waiting; {
		e.tell("$/cancelRequest", protocol.CancelParams{ID: protocol.Integer(id)})
		select {
		case err := <-hovered:
			if waiting = false; codeOf(err) != protocol.CodeRequestCancelled {
				t.Errorf("a cancelled hover gave %v", err)
			}
		default:
		}
	}

	for _, slip := range [][2]string{{"lrage", "lorge"}, {"lorge", "lurge"}, {"lurge", "large"}} {
		e.replace("main.yaml", slip[0], slip[1])
	}
	e.complete(e.at("main.yaml", "size")) // the edits have arrived
	g.leave <- struct{}{}
	<-g.entered // once, for all three edits
	g.leave <- struct{}{}
	e.expect("main.yaml", "")
	if all := e.publications("main.yaml"); len(all) != 1 {
		t.Errorf("stale diagnostics were published: %v", all)
	}
}

func TestShutdownEndsAllWork(t *testing.T) {
	e, g := startGated(t)
	e.open("main.yaml")
	<-g.entered
	hovered := make(chan error)
	go func() {
		_, err := try[protocol.LSPAny](e, "textDocument/hover", e.at("main.yaml", "size"))
		hovered <- err
	}()
	e.wire("shutdown", nil)
	if err := <-hovered; err != nil && codeOf(err) != jsonrpc2.InvalidRequest { // if it came second
		t.Errorf("a hover that waited for the check gave %v", err)
	}
	g.leave <- struct{}{}
	e.tell("exit", nil)
	if err := <-e.served; err != nil || len(e.publications("main.yaml")) > 0 {
		t.Errorf("after the shutdown came %v and %v", e.publications("main.yaml"), err)
	}
}

func TestExitRightBeforeTheEndOfInput(t *testing.T) {
	const body = `{"jsonrpc": "2.0", "method": "exit"}`
	for range 200 {
		if Serve(t.Context(), strings.NewReader(fmt.Sprintf("Content-Length: %d\r\n\r\n%s", len(body), body)), io.Discard, Options{}) == nil {
			t.Fatal("an exit with no shutdown gave no error")
		}
	}
}

func TestMalformedMessages(t *testing.T) {
	var in, out bytes.Buffer
	for _, body := range []string{
		`{"jsonrpc": "2.0", "id": 1, "method": "initialize"`,
		`{"jsonrpc": "2.0", "id": 2, "method": 2}`,
		`{"jsonrpc": "2.0", "id": "three", "method": "$/unheard-of"}`,
		`{"jsonrpc": "2.0", "id": 4, "method": "initialize", "params": {"capabilities": {}}}`,
		`{"jsonrpc": "2.0", "id": 5, "method": "initialize", "params": {"capabilities": {}}}`,
		`{"jsonrpc": "2.0", "id": 6, "method": "shutdown"}`,
	} {
		fmt.Fprintf(&in, "content-length: %d\r\nContent-Type: application/vscode-jsonrpc; charset=utf-8\r\n\r\n%s", len(body), body)
	}
	if err := Serve(t.Context(), &in, &out, Options{}); err != nil {
		t.Error(err)
	}
	got := regexp.MustCompile(`"code":-\d+|"utf-16"|"result":null`).FindAllString(out.String(), -1)
	if want := `["code":-32700 "code":-32600 "code":-32002 "utf-16" "code":-32600 "result":null]`; fmt.Sprint(got) != want {
		t.Errorf("want %s in %s", want, &out)
	}
}
