package lsp

import (
	"fmt"
	"strings"
	"testing"

	"go.lsp.dev/protocol"
)

func (e *editor) hover(at protocol.TextDocumentPositionParams) string {
	e.t.Helper()
	if h := ask[*protocol.Hover](e, "textDocument/hover", at); h != nil {
		return h.Contents.(*protocol.MarkupContent).Value
	}
	return ""
}

func TestHover(t *testing.T) {
	e := start(t, shop)
	e.open("main.yaml")
	for _, test := range []struct {
		file, at string
		want     []string
	}{
		{"main.yaml", "count: {get_param: s^ize", []string{"parameter `size`: number", "Range: 1 to 9", "Value in stack `shop`: `3`", `\<b\>\[nodes\](http\://x.example)`}},
		{"main.yaml", "type: Shop::W^eb", []string{"is `lib/node.yaml`", "One node.", "- `Shop::Web` → `Shop::Node` in `env.yaml`\n- `Shop::Node` → `lib/node.yaml`"}},
		{"main.yaml", "get_resource: n^et", []string{"resource `net`", "is `OS::Neutron::Net`", "layer-2 network"}},
		{"main.yaml", "n^ame: {list_join", []string{"`name`: string", "made in place", "`\"shop-net\"`"}},
		{"main.yaml", "[web, addr^ess]", []string{"output `address` of `lib/node.yaml`"}},
		{"main.yaml", "list_j^oin", []string{"joined into one text"}},
		{"main.yaml", "pass^word:", []string{"Hidden"}},
		{"lib/node.yaml", "fla^vor: {type", []string{"Default: `\"small\"`", "One of `\"small\"`, `\"large\"`"}},
		{"lib/node.yaml", "fla^vor: {get_param", []string{"Required", "**resizes** the server"}},
		{"lib/node.yaml", "user_data_f^ormat", []string{"Default: `\"HEAT_CFNTOOLS\"`", "**replaces** the resource"}},
		{"lib/node.yaml", "[net^work: ", []string{"on which a port is made", "made in place"}},
		{"env.yaml", "OS::Neutron::N^et", []string{"layer-2 network"}},
		{"env.yaml", "Shop::W^eb", []string{"`Shop::Web` is `lib/node.yaml`", "One node."}},
		{"env.yaml", "lib/no^de", []string{"One node."}},
		{"hotc.yaml", "environ^ments", []string{"a later one wins"}},
	} {
		got := e.hover(e.at(test.file, test.at))
		for _, want := range test.want {
			if !strings.Contains(got, want) {
				t.Errorf("%s lacks %q:\n%s", test.at, want, got)
			}
		}
	}
}

func TestHoverSaysEachThingOnce(t *testing.T) {
	const mapping = "resource_registry: {My::Type: inner.yaml}\n"
	e := start(t, "-- a.yaml --\n"+mapping+"-- b.yaml --\n"+mapping+`-- inner.yaml --
heat_template_version: rocky
description: The inner one.
-- main.yaml --
heat_template_version: rocky
parameters: {size: {type: number, default: 7}, admin_password: {type: string}}
resources:
  r: {type: My::Type}
  s: {type: OS::Nova::Server, properties: {flavor: a, image: b, admin_pass: {get_param: admin_password}}}
`)
	e.open("main.yaml")
	for _, test := range []struct {
		at, text string
		count    int
	}{{"My::Type", "The inner one", 1}, {"My::Type", "→", 2}, {"size", "`7`", 1}, {"admin_password", "Value", 0}} {
		if got := e.hover(e.at("main.yaml", test.at)); got == "" || strings.Count(got, test.text) != test.count {
			t.Errorf("want %q %d times in\n%s", test.text, test.count, got)
		}
	}
}

// The secrets are a hidden parameter's value and default, and a value and a default
// that become hidden only in a nested stack.
func TestNoSecretIsShown(t *testing.T) {
	for _, archive := range []string{shop, strings.Replace(shop, "-- hotc.yaml --", "-- unused.txt --", 1)} {
		e := start(t, archive)
		for _, name := range []string{"main.yaml", "env.yaml", "lib/node.yaml"} {
			e.open(name)
			for at := 0; at < len(e.text(name)); at += 5 {
				shown := e.hover(e.atOffset(name, at)) + string(ask[protocol.LSPAny](e, "textDocument/completion", e.atOffset(name, at)))
				for _, secret := range []string{"hunter2", "letmein", "swordfish", "opensesame"} {
					if strings.Contains(shown, secret) {
						t.Fatalf("%s at %d shows %s", name, at, shown)
					}
				}
			}
		}
	}
}

func (e *editor) locations(method string, params any) string {
	e.t.Helper()
	var shown []string
	for _, l := range ask[[]protocol.Location](e, method, params) {
		shown = append(shown, e.show(l))
	}
	return strings.Join(shown, " ")
}

func TestDefinition(t *testing.T) {
	e := start(t, shop)
	e.open("main.yaml")
	for _, test := range []struct{ file, at, want string }{
		{"main.yaml", "get_param: s^ize", "main.yaml:3:size"},
		{"main.yaml", "condition: large^", "main.yaml:12:large"},
		{"main.yaml", "type: Shop::W^eb", "lib/node.yaml:1:"},
		{"main.yaml", "type: Shop::No^de", "lib/node.yaml:1:"},
		{"main.yaml", "type: Shop::Ne^t", "env.yaml:4:OS::Neutron::Net"},
		{"main.yaml", "{net^work: {get_resource", "lib/node.yaml:5:network"},
		{"main.yaml", "[web, ^address]", "lib/node.yaml:19:address"},
		{"main.yaml", "co^unt:", ""},
		{"lib/node.yaml", "boo^t.sh", "lib/boot.sh:1:"},
		{"env.yaml", "Web: Shop::N^ode", "lib/node.yaml:1:"},
		{"env.yaml", "to^ken", "main.yaml:9:token"},
		{"hotc.yaml", "ma^in.yaml", "main.yaml:1:"},
		{"hotc.yaml", "si^ze", "main.yaml:3:size"},
	} {
		if got := e.locations("textDocument/definition", e.at(test.file, test.at)); got != test.want {
			t.Errorf("%s leads to %q, want %q", test.at, got, test.want)
		}
	}
}

func TestListings(t *testing.T) {
	e := start(t, shop)
	e.open("main.yaml")
	same := func(what, got, want string) {
		t.Helper()
		if got = strings.TrimSpace(got); got != want {
			t.Errorf("%s: got %q, want %q", what, got, want)
		}
	}
	same("references", e.locations("textDocument/references", protocol.ReferenceParams{TextDocumentPositionParams: e.at("lib/node.yaml", "network: {type")}),
		"lib/node.yaml:14:network main.yaml:22:network main.yaml:32:network")

	got := ""
	for _, section := range ask[[]protocol.DocumentSymbol](e, "textDocument/documentSymbol", e.at("main.yaml", "")) {
		got += fmt.Sprintf("%s:%d:%s ", section.Name, len(section.Children), *orZero(section.Children[0].Detail))
	}
	same("symbols", got, "parameters:4:number conditions:1: resources:4:Shop::Net outputs:1:")

	got = ""
	for _, symbol := range ask[[]protocol.SymbolInformation](e, "workspace/symbol", protocol.WorkspaceSymbolParams{Query: "NET"}) {
		got += e.show(symbol.Location) + " "
	}
	same("workspace symbols", got, "main.yaml:14:net lib/node.yaml:5:network")

	got = ""
	for _, link := range ask[[]protocol.DocumentLink](e, "textDocument/documentLink", e.at("lib/node.yaml", "")) {
		got += e.covered("lib/node.yaml", link.Range) + ">" + e.name(*link.Target)
	}
	same("links", got, "boot.sh>lib/boot.sh")

	got = ""
	all := protocol.InlayHintParams{TextDocument: e.id("main.yaml"), Range: protocol.Range{End: protocol.Position{Line: 99}}}
	for _, hint := range ask[[]protocol.InlayHint](e, "textDocument/inlayHint", all) {
		got += fmt.Sprintf("%d%s ", hint.Position.Line+1, hint.Label)
	}
	same("hints", got, "15→ OS::Neutron::Net 20→ lib/node.yaml 31→ lib/node.yaml")
}
