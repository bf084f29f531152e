package lsp

import (
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"go.lsp.dev/protocol"
	"golang.org/x/tools/txtar"
)

func (e *editor) rename(at protocol.TextDocumentPositionParams, to string) (protocol.WorkspaceEdit, error) {
	return try[protocol.WorkspaceEdit](e, "textDocument/rename", protocol.RenameParams{TextDocumentPositionParams: at, NewName: to})
}

// In each case, a rename from any name in «» changes all of those and no other.
func TestRename(t *testing.T) {
	cases, _ := filepath.Glob("testdata/rename/*.txtar")
	if len(cases) == 0 {
		t.Fatal("no cases")
	}
	for _, name := range cases {
		t.Run(filepath.Base(name), func(t *testing.T) { renameFromEachMark(t, name) })
	}
}

func renameFromEachMark(t *testing.T, name string) {
	mark := regexp.MustCompile("«[^»]*»")
	archive, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	e, files, want := start(t, unmarked(string(archive))), txtar.Parse(archive).Files, map[string]string{}
	for _, f := range files {
		if mark.Match(f.Data) {
			want[f.Name] = mark.ReplaceAllString(string(f.Data), "fresh")
		}
	}
	for _, f := range files {
		for _, span := range mark.FindAllIndex(f.Data, -1) {
			at := e.atOffset(f.Name, len(unmarked(string(f.Data[:span[0]]))))
			prepared := ask[protocol.PrepareRenamePlaceholder](e, "textDocument/prepareRename", at)
			if old := unmarked(string(f.Data[span[0]:span[1]])); prepared.Placeholder != old || e.covered(f.Name, prepared.Range) != old {
				t.Fatalf("%s:%d is prepared as %+v", f.Name, at.Position.Line+1, prepared)
			}
			if edit, err := e.rename(at, "fresh"); err != nil || !maps.Equal(e.apply(edit), want) {
				t.Fatalf("from %s:%d: %v\n%v", f.Name, at.Position.Line+1, err, e.apply(edit))
			}
		}
	}
}

func TestRenameIsRefused(t *testing.T) {
	const parent = "heat_template_version: rocky\nresources:\n  n: "
	for _, test := range []struct{ file, at, to, more, want string }{
		{"main.yaml", "size:", "token", "", "taken by the parameter at main.yaml:9"},
		{"main.yaml", "size:", "web", "", "taken by the resource"},
		{"main.yaml", "size:", "yes", "", "does not read it as text"},
		{"main.yaml", "size:", "a/b", "", "use letters"},
		{"main.yaml", "count:", "a", "", "there is no parameter"},
		{"lib/node.yaml", "flavor:", "kind", "parameter_defaults: {kind: a}", "already a key at more.yaml:1"},
		{"lib/node.yaml", "flavor:", "size", "parameter_defaults: {flavor: a}", "taken by the parameter at main.yaml"},
		{"lib/node.yaml", "flavor:", "a", "parameter_defaults: {flavor: [", "mistake that may hide a use"},
		{"lib/node.yaml", "flavor:", "a", "parameter_defaults: {flavor: a, flavor: b}", "repeats the key"},
		{"lib/node.yaml", "flavor:", "a", `parameter_defaults: {"fl\x61vor": a}`, "does not spell the name out"},
		{"lib/node.yaml", "flavor:", "a", "parameter_defaults: {&k flavor: a, b: *k}", "has an anchor"},
		{"lib/node.yaml", "flavor:", "a", "resource_registry: {OS::Nova::Server: lib/node.yaml}", "OS::Nova::Server"},
		{"lib/node.yaml", "flavor:", "a", parent + "{type: OS::Heat::ResourceGroup, properties: {resource_def: {type: Shop::Node, properties: {get_param: p}}}}", "not written out"},
		{"lib/node.yaml", "flavor:", "a", parent + "{type: OS::Heat::ResourceGroup, properties: {resource_def: {type: {get_param: t}, properties: {flavor: a}}}}", "type is computed"},
		{"lib/node.yaml", "flavor:", "a", parent + "{type: lib/node.yaml, properties: &p {flavor: a}}\n  s: {type: OS::Nova::Server, properties: *p}", "also a property of OS::Nova::Server"},
		{"lib/node.yaml", "address:", "a", parent + "{type: lib/node.yaml}\noutputs: {o: {value: {get_attr: [n]}}}", "not written out"},
		{"lib/node.yaml", "server:", "a.b", parent + "{type: lib/node.yaml}\noutputs: {o: {value: {get_attr: [n, resource.server]}}}", "cut it at the dot"},
		{"more.yaml", "p: {", "a", "heat_template_version: rocky\nparameters: {p: {type: json}, p: {type: string}}", "given again at more.yaml:2"},
		{"more.yaml", "address]", "a", parent + "{type: OS::Heat::AutoScalingGroup, properties: {resource: {type: lib/node.yaml}}}\noutputs: {o: {value: {get_attr: [n, address]}}}", "there is no parameter"},
		{"main.yaml", "web:", "app", "resource_registry: {resources: {'w*': {hooks: pre-create}}}", "the pattern at more.yaml"},
		{"more.yaml", "p: {", "a", "heat_template_version: rocky\nparameters: {p: {type: string}}\noutputs: {o: {value: {get_param: {get_param: p}}}}", "not written out"},
		{"lib/node.yaml", "flavor:", "a", "\n-- env.j2.yaml --\nparameter_defaults:\n  flavor: {{ flavor }}", "Jinja"},
		{"more.yaml", "n: {", "a", parent + "{type: OS::Heat::None, properties: {user_data: cfn-init -s s -r n}}", "more.yaml:3:70 has the name in a script"},
		{"more.yaml", "n: {", "a", parent + "{type: OS::Heat::None, properties: {x: {get_file: hup.conf}}}\n-- hup.conf --\npath=Resources.n.Metadata", "hup.conf:1:16 has"},
		{"more.yaml", "n: {", "a", parent + `{type: OS::Heat::None, properties: {hosted_on: {where: "resource.name == 'n'"}}}`, "in an expression"},
		{"more.yaml", "o: ", "a", parent + "{type: OS::Heat::None}\noutputs: {o: {value: 1}}\n-- a.hotc-test.yaml --\n{template: more.yaml, steps: [{assert: [outputs.o == 1]}]}", "a.hotc-test.yaml:1"},
	} {
		e := start(t, shop+"-- more.yaml --\n"+test.more)
		if _, err := e.rename(e.at(test.file, test.at), test.to); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%s to %s with %q: got %v, want %q", test.at, test.to, test.more, err, test.want)
		}
	}
}
