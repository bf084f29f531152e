package heat

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/hotc-project/hotc/internal/hot"
	"github.com/hotc-project/hotc/ir/eval"
)

func TestOnlyWhatAnUnseenStackReadsPutsItsStoreAtRisk(t *testing.T) {
	const text = `
resources:
  app: {type: OS::Heat::Stack, properties: {context: {region_name: far}, template: {get_file: far.yaml}}}
  note: {type: OS::Heat::Value, properties: {value: {get_file: note.txt}}}
-- far.yaml --
parameters: {gigabytes: {type: number}}
resources: {v: {type: My::Disk, properties: {size: {get_param: gigabytes}}}}
-- disk.yaml --
parameters: {size: {type: number}}
resources: {v: {type: OS::Cinder::Volume, properties: {size: {get_param: size}, name: disk-name}}}
-- note.txt --
note-text
-- env.yaml --
parameter_defaults: {gigabytes: 1, colour: red}
resource_registry: {My::Disk: disk.yaml, My::Spare: OS::Heat::None}
`
	graph, _ := eval.Instantiate(request(t, text).Program, eval.Options{})
	bundle, _ := hot.Request(graph, hot.Options{})
	files, _ := json.Marshal(bundle.Files)
	h := held{
		template: bundle.Template.PythonJSON(), files: string(files), defaults: `"gigabytes": 1, "colour": "red",`,
		registry:  `"My::Disk": "disk.yaml", "My::Spare": "OS::Heat::None", "resources": {}, "disk.yaml": "disk.yaml"`,
		resources: []made{{address: "app", kind: "OS::Heat::Stack", properties: fmt.Sprintf(`{"context": {"region_name": "far"}, "template": %q}`, bundle.Files["far.yaml"])}},
	}
	for _, edit := range []struct {
		old, now string
		refused  bool
	}{
		{"note-text", "other", false},
		{"colour: red", "colour: blue", false},
		{"OS::Heat::None", "OS::Heat::Value", false},
		{"disk-name", "other", true},
		{"gigabytes: 1", "gigabytes: 2", true},
		{"My::Disk: disk.yaml", "My::Disk: OS::Heat::None", true},
	} {
		s, b := h.serve(t)
		preview, _ := b.Preview(s.Context(), request(t, strings.Replace(text, edit.old, edit.now, 1)))
		if (finding(preview, "data-loss") != "") != edit.refused || (finding(preview, ruleWarning) != "") != edit.refused {
			t.Errorf("with %q for %q the preview says %v", edit.now, edit.old, preview.Diagnostics)
		}
	}
}

func TestNamesAreFoundWhereTheyOverlap(t *testing.T) {
	got := namesIn("type: data.yaml", []string{"a.yaml", "data", "data.yaml", "data.yml", "yaml.j2"})
	if want := []string{"data", "data.yaml", "a.yaml"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
