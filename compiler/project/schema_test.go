package project_test

import (
	"bytes"
	"encoding/json"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"go.yaml.in/yaml/v3"

	"github.com/hotc-project/hotc/compiler/internal/config"
	"github.com/hotc-project/hotc/compiler/project"
	"github.com/hotc-project/hotc/internal/input"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/ir/catalog"
)

func configSchema() []byte { return jsonSchema(config.Form(), input.ConfigName) }
func targetSchema() []byte { return jsonSchema(config.TargetForm(), "hotc target") }

// UPDATE=1 rewrites the files.
func TestPublishedSchemasAreCurrent(t *testing.T) {
	for name, want := range map[string][]byte{"hotc": configSchema(), "target": targetSchema(), "test": jsonSchema(config.TestForm(), "hotc test")} {
		name = "../../docs/schemas/" + name + ".schema.json"
		if os.Getenv("UPDATE") != "" {
			write(t, name, string(want))
		}
		if got, err := os.ReadFile(name); err != nil || !bytes.Equal(got, want) {
			t.Errorf("%s is out of date (%v): run this test with UPDATE=1", name, err)
		}
	}
}

func validate(t *testing.T, schema []byte, text string) error {
	t.Helper()
	document, err := jsonschema.UnmarshalJSON(bytes.NewReader(schema))
	if err != nil {
		t.Fatal(err)
	}
	c := jsonschema.NewCompiler()
	if err := c.AddResource("schema.json", document); err != nil {
		t.Fatal(err)
	}
	var value any
	if err := yaml.Unmarshal([]byte(text), &value); err != nil {
		t.Fatal(err)
	}
	return c.MustCompile("schema.json").Validate(value)
}

func TestSchemasAgreeWithTheReaders(t *testing.T) {
	for _, c := range []struct {
		isTarget, valid bool
		text            string
	}{
		{false, true, "stacks:"},
		{false, true, "backend: heat\nexclude: [a/**]\nrules: {cycle: off}"},
		{false, true, "stacks: {web: {template: a.yaml, environments: [b.yaml], parameters: {c: [1], d: null}}}"},
		{false, true, "policies: [{name: a, match: OS::Nova::Server, require: 'true', message: m, severity: info}]"},
		{false, false, "stacks: {web: {}}"},
		{false, false, "stacks: {web: }"},
		{false, false, "stacks: {web: {template: a.yaml, cloud: null}}"},
		{false, false, "stacks: []"},
		{false, false, "backend: aws"},
		{false, false, "rules: {cycle: on}"},
		{false, false, "policies: [{name: a}]"},
		{false, false, "other: 1"},
		{true, true, "release: 2025.1\nservices: {zaqar: absent, octavia: present}\nlimits: {resources: -1}"},
		{true, true, "release: zed\nflavors: [a, 1, {name: b, id: 2, ram: 512}]\nquotas: {cores: -1}"},
		{true, true, "types: {A: {properties: {a: {type: list, items: {properties: {b: {required: true}}}}}}}"},
		{true, false, "types: {A: {properties: {a: {items: {required: 1}}}}}"},
		{true, false, "release: 1999.1"},
		{true, false, "services: {zaqar: yes}"},
		{true, false, "networks: [{name: a, ram: 1}]"},
		{true, false, "limits: {nested_depth: -1}"},
		{true, false, "broken_transports: [PIGEON]"},
	} {
		text := "version: 1\n" + c.text + "\n"
		source := overlay{"/p/hotc.yaml": text}
		schema := configSchema()
		_, found := project.Open(source, "/p", project.Options{}).Setup()
		if c.isTarget {
			schema = targetSchema()
			_, found = project.ReadTarget(source, "/p/hotc.yaml")
		}
		if err := validate(t, schema, text); (err == nil) != c.valid || ir.HasErrors(found) == c.valid {
			t.Errorf("%q: want valid=%v, but the schema says %v and the reader %v", c.text, c.valid, err, found)
		}
	}
}

func TestTargetRoundTrip(t *testing.T) {
	field := &catalog.FieldSchema{
		Type: "list", Description: "d", Required: true, UpdateAllowed: true, Immutable: true, NotImplemented: true,
		Constraints: []catalog.ConstraintSchema{{AllowedPattern: "a+"}, {Custom: "nova.flavor"}},
		Support:     catalog.SupportSchema{Status: "HIDDEN", Version: "5.0.0", Substitute: "b"},
		Items:       &catalog.FieldSchema{Properties: map[string]*catalog.FieldSchema{"b": {Type: "string"}}},
	}
	want := &catalog.Target{
		Version: 1, Release: "2025.1", Services: map[string]catalog.Availability{"zaqar": catalog.Absent},
		Defaults:         catalog.Defaults{SoftwareConfigTransport: "POLL_TEMP_URL", SignalTransport: "NO_SIGNAL", UserDataFormat: "RAW"},
		BrokenTransports: []string{"HEAT_SIGNAL"}, NeutronExtensions: []string{"router"}, MissingTypes: []string{"OS::Nova::Flavor"},
		Limits:   catalog.Limits{NestedDepth: new(5), Resources: new(9), TemplateSize: new(0), YAQLItems: new(200)},
		Flavors:  []catalog.Item{{Name: "a", ID: "1", VCPUs: 1, RAM: 2, Disk: new(3)}},
		Images:   []catalog.Item{{Name: "b", MinRAM: 1, MinDisk: 2}},
		Networks: []catalog.Item{}, KeyPairs: []catalog.Item{{Name: "c"}}, Quotas: map[string]int64{"cores": -1},
		QoSPolicies: []catalog.Item{}, SubnetPools: []catalog.Item{}, VolumeTypes: []catalog.Item{}, ShareTypes: []catalog.Item{}, ShareNetworks: []catalog.Item{},
		DNSZones: []catalog.Item{}, LoadBalancerFlavors: []catalog.Item{}, LoadBalancerProviders: []catalog.Item{}, LoadBalancerZones: []catalog.Item{},
		Types: map[string]*catalog.TypeSchema{"A::B": {Description: "d", Properties: map[string]*catalog.FieldSchema{"a": field}}},
	}
	text, err := json.Marshal(want)
	if err != nil {
		t.Fatal(err)
	}
	if got, found := project.ReadTarget(overlay{"/t.json": string(text)}, "/t.json"); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v with %v", got, found)
	}
	for f := range reflect.TypeFor[catalog.Target]().Fields() {
		if key, _, _ := strings.Cut(f.Tag.Get("json"), ","); !bytes.Contains(targetSchema(), []byte(`"`+key+`":`)) {
			t.Errorf("the reader lacks the key %q", key)
		}
	}
}

func FuzzConfig(f *testing.F) {
	f.Add("version: 1\nstacks: {a: {template: a, parameters: {b: 1}}}\nrules: {a: off} # hotc:ignore a, b\npolicies: [{name: a}]\nexclude: ['[']")
	f.Add("version: 1\nflavors: [a, {ram: 1}]\ntypes: {A: {properties: {a: {default: .nan}}}}\nquotas: {a: 1}")
	f.Fuzz(func(t *testing.T, text string) {
		source := overlay{"/no/such/hotc.yaml": text}
		target, found := project.ReadTarget(source, "/no/such/hotc.yaml")
		if (target == nil) != ir.HasErrors(found) {
			t.Errorf("target %v with %v", target, found)
		}
		_, more := project.Open(source, "/no/such", project.Options{}).Setup()
		for _, d := range append(found, more...) {
			if !d.Span.IsValid() {
				t.Errorf("no place: %v", d)
			}
		}
	})
}
