package lsp

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"
)

// wire returns an answer as it was sent.
func (e *editor) wire(method string, params any) string {
	e.t.Helper()
	return string(ask[protocol.LSPAny](e, method, params))
}

func encoded(t *testing.T, v any) string {
	t.Helper()
	text, err := protocol.Marshal(v)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// Each case asks one thing of a client with no capabilities, and of one with the
// capability in question. The answer has a text only for the one or the other.
func TestClientCapabilities(t *testing.T) {
	const literals = `"codeActionLiteralSupport": {"codeActionKind": {"valueSet": ["quickfix"]}}`
	offer := func(e *editor) string { return encoded(t, e.offered) }
	at := func(method, file, piece string) func(*editor) string {
		return func(e *editor) string { return e.wire(method, e.at(file, piece)) }
	}
	findings := func(e *editor) string {
		e.replace("main.yaml", "[web, address]", "[web, adress]")
		return encoded(t, e.expect("main.yaml", "unknown-attribute(adress)").Diagnostics)
	}
	fixes := func(e *editor) string {
		e.replace("main.yaml", "[web, address]", "[web, adress]")
		return e.wire("textDocument/codeAction", e.fixesAt("main.yaml", "adress"))
	}
	folders := func(e *editor) string {
		e.replace("main.yaml", "{get_param: token}", "{get_file: l}")
		return e.wire("textDocument/completion", e.at("main.yaml", "get_file: l^"))
	}
	types, outline := at("textDocument/completion", "main.yaml", "type: ^Shop"), at("textDocument/documentSymbol", "main.yaml", "")
	symbols := func(e *editor) string {
		return e.wire("workspace/symbol", protocol.WorkspaceSymbolParams{Query: "farm"})
	}
	for _, test := range []struct {
		capabilities  string
		ask           func(*editor) string
		without, with string
	}{
		{`"textDocument": {"rename": {"prepareSupport": true}}`, offer, `"renameProvider":true`, `"prepareProvider":true`},
		{`"textDocument": {"codeAction": {` + literals + `}}`, offer, "", `"codeActionKinds":["quickfix"]`},
		{`"workspace": {"applyEdit": true}`, offer, "", `"commands":["hotc.fix"]`},
		{`"textDocument": {"codeAction": {` + literals + `}}`, fixes, "[]", `"edit":{"changes"`},
		{`"textDocument": {"codeAction": {` + literals + `, "isPreferredSupport": true}}`, fixes, "", `"isPreferred":true`},
		{`"textDocument": {"codeAction": {` + literals + `}}, "workspace": {"workspaceEdit": {"documentChanges": true}}`, fixes, "", `"version":2`},
		{`"textDocument": {"publishDiagnostics": {"relatedInformation": true}}`, findings, `\nenv.yaml:3: `, `"relatedInformation"`},
		{
			`"textDocument": {"hover": {"contentFormat": ["markdown", "plaintext"]}}`, at("textDocument/hover", "main.yaml", "size:"),
			`"plaintext","value":"parameter size: number\n\nHow many <b>[nodes]`, "parameter `size`",
		},
		{`"textDocument": {"completion": {"completionItem": {"tagSupport": {"valueSet": [1]}}}}`, types, "", `"tags":[1]`},
		{`"textDocument": {"completion": {"completionList": {"itemDefaults": ["editRange"]}}}`, types, `"textEdit"`, `"editRange"`},
		{`"textDocument": {"completion": {"completionItemKind": {"valueSet": [1]}}}`, folders, `"lib/","kind":17`, `"lib/","kind":19`},
		{`"textDocument": {"documentSymbol": {"hierarchicalDocumentSymbolSupport": true}}`, outline, `"containerName"`, `"children"`},
		{`"textDocument": {"documentSymbol": {"symbolKind": {"valueSet": [1]}}}`, outline, `"farm","kind":2,`, `"farm","kind":19`},
		{`"workspace": {"symbol": {"symbolKind": {"valueSet": [1]}}}`, symbols, `"farm","kind":2,`, `"farm","kind":19`},
	} {
		for _, client := range []struct{ capabilities, want, unwanted string }{{"", test.without, test.with}, {test.capabilities, test.with, test.without}} {
			e := startIn(t, unpack(t, shop), "{"+client.capabilities+"}")
			e.open("main.yaml")
			if got := test.ask(e); !strings.Contains(got, client.want) || client.unwanted != "" && strings.Contains(got, client.unwanted) {
				t.Errorf("with {%s}, want %s and not %s in %.600s", client.capabilities, client.want, client.unwanted, got)
			}
		}
	}
}

func (e *editor) fixesAt(name, piece string) protocol.CodeActionParams {
	at := e.at(name, piece).Position
	return protocol.CodeActionParams{TextDocument: e.id(name), Range: protocol.Range{Start: at, End: at}}
}

func TestSnippetsOfSeveralLines(t *testing.T) {
	for completion, want := range map[string]string{
		`"completionItem": {"snippetSupport": true, "insertTextModeSupport": {"valueSet": [1, 2]}}`:     `"insertTextMode":2`,
		`"completionItem": {"snippetSupport": true}, "insertTextMode": 1`:                               `${1:name}:\n    value: $0`,
		`"completionItem": {"snippetSupport": true}, "completionList": {"itemDefaults": ["editRange"]}`: `"textEditText":"${1:name}:\n  value: $0"`,
	} {
		e := startIn(t, unpack(t, shop), `{"textDocument": {"completion": {`+completion+`}}}`)
		e.openAs("main.yaml", e.text("main.yaml")+"  ne")
		if got := e.wire("textDocument/completion", e.atOffset("main.yaml", len(e.text("main.yaml")))); !strings.Contains(got, want) {
			t.Errorf("with %s, want %s in %s", completion, want, got)
		}
	}
}

func TestWhichFixesAreOffered(t *testing.T) {
	e := start(t, shop)
	e.open("main.yaml")
	e.replace("main.yaml", "[web, address]", "[web, adress]")
	for _, test := range []struct {
		piece string
		only  []protocol.CodeActionKind
		want  int
	}{
		{"adress", []protocol.CodeActionKind{"refactor", "quickfix"}, 1},
		{"adress", []protocol.CodeActionKind{""}, 1}, // the kind above all others
		{"adress", []protocol.CodeActionKind{"refactor"}, 0},
		{"address: {value", nil, 1}, // elsewhere on the line
		{"outputs:", nil, 0},
	} {
		params := e.fixesAt("main.yaml", test.piece)
		params.Context.Only = test.only
		if got := ask[[]protocol.CodeAction](e, "textDocument/codeAction", params); len(got) != test.want {
			t.Errorf("at %q with only %q there are %d fixes", test.piece, test.only, len(got))
		}
	}
}

// request waits for one of the server's own, and returns its parameters.
func (e *editor) request(method string) string {
	for {
		e.mutex.Lock()
		asked := slices.Clone(e.asked)
		e.mutex.Unlock()
		for _, line := range asked {
			if params, found := strings.CutPrefix(line, method+" "); found {
				return params
			}
		}
		e.await(method)
	}
}

func TestFixAsACommand(t *testing.T) {
	e := startIn(t, unpack(t, shop), `{"workspace": {"applyEdit": true}}`)
	e.open("main.yaml")
	right := e.text("main.yaml")
	e.replace("main.yaml", "[web, address]", "[web, adress]")
	fix := ask[[]protocol.Command](e, "textDocument/codeAction", e.fixesAt("main.yaml", "adress"))[0]
	e.wire("workspace/executeCommand", protocol.ExecuteCommandParams{Command: fix.Command, Arguments: fix.Arguments})
	var params protocol.ApplyWorkspaceEditParams
	if err := protocol.Unmarshal([]byte(e.request("workspace/applyEdit")), &params); err != nil || e.apply(params.Edit)["main.yaml"] != right {
		t.Errorf("the edit is %+v: %v", params, err)
	}
	if _, err := try[protocol.LSPAny](e, "workspace/executeCommand", protocol.ExecuteCommandParams{Command: "other"}); err == nil {
		t.Error("an unknown command was taken")
	}
}

func TestTheServersOwnRequests(t *testing.T) {
	e := startIn(t, unpack(t, shop), `{"workspace": {"didChangeWatchedFiles": {"dynamicRegistration": true}, "inlayHint": {"refreshSupport": true}}}`)
	e.tell("initialized", none{}) // a second one starts nothing again
	e.open("main.yaml")
	if params := e.request("client/registerCapability"); !strings.Contains(params, "globPattern") {
		t.Errorf("the registration is %s", params)
	}
	if params := e.request("workspace/inlayHint/refresh"); params != "" {
		t.Errorf("a refresh has the parameters %s", params)
	}
	plain := startIn(t, unpack(t, shop), "{}")
	plain.open("main.yaml")
	for client, want := range map[*editor]int{e: 1, plain: 0} {
		client.settle("main.yaml")
		client.mutex.Lock()
		if got := strings.Count(fmt.Sprint(client.asked), "client/registerCapability"); got != want || want == 0 && client.asked != nil {
			t.Errorf("the server asked %q", client.asked)
		}
		client.mutex.Unlock()
	}
}

func TestFolders(t *testing.T) {
	dir := unpack(t, "-- a/one.yaml --\nheat_template_version: rocky\noutputs: {one: {value: 1}}\n-- b/two.yaml --\nheat_template_version: rocky\noutputs: {two: {value: 2}}\n")
	a, b := filepath.Join(dir, "a"), filepath.Join(dir, "b")
	names := func(e *editor) (all string) {
		for _, symbol := range ask[[]protocol.SymbolInformation](e, "workspace/symbol", protocol.WorkspaceSymbolParams{}) {
			all += symbol.Name
		}
		return all
	}
	for _, fields := range []string{
		fmt.Sprintf(`"rootUri": %q, "workspaceFolders": [{"name": "a", "uri": %q}]`, uri.File(b), uri.File(a)),
		fmt.Sprintf(`"rootUri": %q, "rootPath": %q, "workspaceFolders": null`, uri.File(a), b),
		fmt.Sprintf(`"rootUri": null, "rootPath": %q`, a),
	} {
		e := connect(t, dir, serveWith(Options{}))
		e.wire("initialize", protocol.LSPAny(`{"processId": null, "capabilities": {}, `+fields+"}"))
		first := names(e)
		e.tell("workspace/didChangeWorkspaceFolders", protocol.DidChangeWorkspaceFoldersParams{Event: protocol.WorkspaceFoldersChangeEvent{
			Added: []protocol.WorkspaceFolder{{URI: uri.File(b)}}, Removed: []protocol.WorkspaceFolder{{URI: uri.File(a)}},
		}})
		if second := names(e); first != "one" || second != "two" {
			t.Errorf("with %s the symbols are %q, and then %q", fields, first, second)
		}
	}
}

func TestNames(t *testing.T) {
	for _, test := range []struct{ system, uri, want string }{
		{"linux", "file:///a%20b/%C3%A9%23.yaml", "/a b/é#.yaml"},
		{"linux", "FILE://localhost/a/./b.yaml", "/a/b.yaml"},
		{"linux", "file:/a/b.yaml", "/a/b.yaml"},
		{"linux", "file:///C:/a.yaml", "/c:/a.yaml"},
		{"linux", "file://elsewhere/etc/a.yaml", ""},
		{"linux", "git:/a/b.yaml", ""},
		{"windows", "file:///C:/Users/a.yaml", "c:/Users/a.yaml"},
		{"windows", "file:///c%3A/Users/a.yaml", "c:/Users/a.yaml"},
		{"windows", "file:///Users/a.yaml", ""},
	} {
		if got := nameOn(test.system, uri.MustParse(test.uri)); got != test.want {
			t.Errorf("on %s, %s is %q", test.system, test.uri, got)
		}
	}
}

// Editors escape what they like, and JSON's strings can hold half a character.
func TestOddDocuments(t *testing.T) {
	e := start(t, shop)
	const name, text = "a+b.yaml", `heat_template_version: rocky\ndescription: \ud83d\noutputs: {a: {value: {get_param: b}}}\n`
	written := strings.NewReplacer("file://", "file://localhost", "%2B", "+", ".yaml", "%2eyaml").Replace(string(e.id(name).URI))
	e.texts[name], e.versions[name] = strings.NewReplacer(`\n`, "\n", `\ud83d`, "?").Replace(text), 7
	e.tell("textDocument/didOpen", protocol.LSPAny(`{"textDocument": {"uri": "`+written+`", "languageId": "yaml", "version": 7, "text": "`+text+`"}}`))
	if e.settle(name); len(e.publications(name)) == 0 {
		t.Fatal("the document was not opened")
	}
	if version, _ := e.expect(name, "unknown-parameter(b)").Version.Get(); version != 7 {
		t.Errorf("the diagnostics are for version %d", version)
	}
}
