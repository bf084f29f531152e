package lsp

import (
	"strings"
	"testing"
)

const movedTemplates = `
-- main.yaml --
heat_template_version: rocky
parameters:
  many: {type: boolean, default: true}
resources:
  one: {type: node.yaml}
  g: {type: OS::Heat::ResourceGroup, condition: {get_param: many}, properties: {count: 2, resource_def: {type: node.yaml}}}
-- node.yaml --
heat_template_version: rocky
resources:
  disk: {type: OS::Cinder::Volume, properties: {size: 1}}
-- other.yaml --
heat_template_version: rocky
resources:
  disk: {type: OS::Cinder::Volume, properties: {size: 1}}
`

// What is in «» is added by the rename, and what is in ‹› taken out.
const movedStacks = `version: 1
stacks:
  block:
    template: main.yaml  # a comment«
    moved:
      g/*/disk: g/*/data
      one/disk: one/data»

  # another
  flow: {«moved: {disk: data}, »template: node.yaml}
  more:
    template: main.yaml
    moved:
      old: one«
      one/disk: one/data»
    parameters: {many: false}
  inline:
    template: node.yaml
    moved: {«disk: data, »old: disk}
  empty:
    moved: {«disk: data»}
    template: node.yaml
  blank:
    moved:« {disk: data}»
    template: node.yaml
  again:
    template: node.yaml
    moved: {disk: ‹old›«data», old: disk}
  heat: {«moved: {disk: data}, »template: node.yaml, backend: heat}
  settings:
    template: main.yaml
    imports: {‹one/disk›«one/data»: an-id, disk: another}
    ignore_drift:
      ‹g/1/disk›«g/1/data»: [size]
      ‹"*/disk"›«"*/data"»: [size]
      one: [size]
    moved: {«g/*/disk: g/*/data, one/disk: one/data, »old: one}
  unrelated: {template: other.yaml}
`

func TestRenamingAResourceOffersItsMoves(t *testing.T) {
	without := func(text, from, to string) string {
		for strings.Contains(text, from) {
			before, rest, _ := strings.Cut(text, from)
			_, after, _ := strings.Cut(rest, to)
			text = before + after
		}
		return strings.NewReplacer("«", "", "»", "", "‹", "", "›", "").Replace(text)
	}
	asking := strings.Replace(ableClient, `"documentChanges": true`, `"documentChanges": true, "changeAnnotationSupport": {}`, 1)
	for _, client := range []string{ableClient, asking} {
		e := startIn(t, unpack(t, "-- hotc.yaml --\n"+without(movedStacks, "«", "»")+movedTemplates), client)
		edit, err := e.rename(e.at("node.yaml", "disk:"), "data")
		if got := e.apply(edit)["hotc.yaml"]; err != nil || strings.TrimSpace(got) != strings.TrimSpace(without(movedStacks, "‹", "›")) {
			t.Errorf("hotc.yaml becomes (%v):\n%s", err, got)
		}
		if asks := len(edit.ChangeAnnotations) == 1 && *edit.ChangeAnnotations["offer"].NeedsConfirmation; asks != (client == asking) {
			t.Errorf("the annotations are %v", edit.ChangeAnnotations)
		}
	}
}

func TestRenameIsRefusedForWhatSettingsCannotFollow(t *testing.T) {
	for settings, want := range map[string]string{
		"stacks: {a: &a {template: node.yaml}, b: *a}":                                    "by an alias",
		`policies: [{name: p, require: "resource.address != 'one/disk'"}]`:                "in an expression",
		`policies: [{name: p, require: "properties.name + properties.m.name != 'disk'"}]`: "",
	} {
		e := startIn(t, unpack(t, "-- hotc.yaml --\nversion: 1\n"+settings+movedTemplates), ableClient)
		if _, err := e.rename(e.at("node.yaml", "disk:"), "data"); (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("with %s: got %v, want %q", settings, err, want)
		}
	}
}
