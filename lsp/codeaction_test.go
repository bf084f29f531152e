package lsp

import (
	"strings"
	"testing"
)

func TestOnlyACertainFixIsPreferred(t *testing.T) {
	const files = `
-- hotc.yaml --
version: 1
-- main.yaml --
heat_template_version: 2021-04-16
parameters:
  flavor: {type: string}
  vol1: {type: string}
outputs:
  slip: {value: {get_param: flaovr}}
  declared: {value: {get_param: flavour}}
  numbered: {value: {get_param: vol2}}
-- other.yaml --
heat_template_version: 2021-04-16
parameters:
  flavour: {type: string}
`
	e := startIn(t, unpack(t, files), `{"textDocument": {"codeAction": {"isPreferredSupport": true,
		"codeActionLiteralSupport": {"codeActionKind": {"valueSet": ["quickfix"]}}}}}`)
	e.open("main.yaml")
	for name, want := range map[string]string{"flaovr": `"isPreferred":true`, "flavour": `"isPreferred":false`, "vol2": "[]"} {
		if got := e.wire("textDocument/codeAction", e.fixesAt("main.yaml", name)); !strings.Contains(got, want) {
			t.Errorf("%s: want %s in %s", name, want, got)
		}
	}
}
