package hot_test

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"
	"pgregory.net/rapid"

	"github.com/hotc-project/hotc/compiler"
	"github.com/hotc-project/hotc/compiler/project"
	"github.com/hotc-project/hotc/internal/bind"
	"github.com/hotc-project/hotc/internal/hot"
	"github.com/hotc-project/hotc/internal/vendored"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/ir/catalog"
	"github.com/hotc-project/hotc/ir/eval"
)

const version = "heat_template_version: 2021-04-16\n"

func compile(t *testing.T, files map[string]string, template string, environments ...string) *ir.Graph {
	t.Helper()
	dir := t.TempDir()
	for name, text := range files {
		path := filepath.Join(dir, name)
		if os.MkdirAll(filepath.Dir(path), 0o700) != nil || os.WriteFile(path, []byte(text), 0o600) != nil {
			t.Fatal("cannot write", path)
		}
	}
	inputs := compiler.Inputs{Template: filepath.Join(dir, template)}
	for _, name := range environments {
		inputs.Environments = append(inputs.Environments, filepath.Join(dir, name))
	}
	u := project.Open(compiler.Disk(), dir, project.Options{}).Compile(inputs)
	graph, faults := eval.Instantiate(u.Program, eval.Options{})
	if faults = append(faults, u.Findings...); ir.HasErrors(faults) {
		t.Fatal(faults)
	}
	return graph
}

func archive(text string) map[string]string {
	files := map[string]string{}
	for _, f := range txtar.Parse([]byte(strings.ReplaceAll(text, "VERSION\n", version))).Files {
		files[f.Name] = string(f.Data)
	}
	return files
}

const spread = `
-- app/main.yaml --
VERSION
# A comment.
parameters: {word: {type: string}}
resources:
  a: {type: My::Part}
  b: {type: ../lib/part.yaml}
outputs:
  all: {value: [{get_attr: [a, text]}, {get_attr: [b, text]}, {get_file: x.sh}, {get_param: word}]}
-- app/x.sh --
near
-- lib/part.yaml --
VERSION
outputs: {text: {value: {get_file: x.sh}}}
-- lib/x.sh --
far
-- envs/env.yaml --
parameters: {word: "yes"}
resource_registry:
  My::Part: ../lib/part.yaml
  resources: {a: {hooks: pre-create, inner: {restricted_actions: replace}}}
`

func TestAnExportCompilesToTheSameStack(t *testing.T) {
	files := archive(spread)
	graph := compile(t, files, "app/main.yaml", "envs/env.yaml")
	b, faults := hot.Export(graph, hot.Options{})
	delete(files, "envs/env.yaml")
	if faults != nil || !maps.Equal(b.Files, files) {
		t.Fatalf("the files are %q (%v)", b.Files, faults)
	}
	b.Files["env.yaml"] = hot.YAML(b.Environment)
	again := compile(t, b.Files, b.Root, "env.yaml")
	if !ir.Equal(again.Root.Outputs, graph.Root.Outputs) || !slices.Equal(again.Node("a").Hooks, []string{"pre-create"}) {
		t.Errorf("the outputs are %v, and the environment is\n%s", again.Root.Outputs, b.Files["env.yaml"])
	}
}

func TestARequestKeepsTheNamesThatHeatHolds(t *testing.T) {
	graph := compile(t, archive(spread), "app/main.yaml", "envs/env.yaml")
	for _, want := range [][]string{
		{"../lib/part.yaml", "../lib/x.sh", "x.sh"},
		{"file:///my%20home/lib/part.yaml", "file:///my%20home/lib/x.sh", "file:///my%20home/app/x.sh"},
	} {
		held := ir.Map(ir.Entry{Key: want[0]}, ir.Entry{Key: want[1]}, ir.Entry{Key: want[2]})
		b, _ := hot.Request(graph, hot.Options{Files: held})
		part, far, near := want[0], want[1], want[2]
		if len(b.Files) != 3 || b.Files[far] != "far\n" || b.Files[near] != "near\n" || !strings.Contains(b.Files[part], `"`+far+`"`) ||
			b.Template.Get("resources", "b", "type").Text() != part || b.Environment.Get("resource_registry", "My::Part").Text() != part {
			t.Errorf("with %q the bundle is %+v", want, b)
		}
	}
}

func TestCopiesKeepTheURLsThatHeatHolds(t *testing.T) {
	const site = "http://127.0.0.1/"
	const part, other, script = site + "lib/part.yaml", site + "get?file=part.yaml", site + "x.sh"
	files, lock := archive(`
-- app/main.yaml --
VERSION
resources:
  a: {type: My::Part}
  b: {type: OS::Heat::ResourceGroup, properties: {resource_def: {type: "`+other+`"}}}
-- env.yaml --
resource_registry: {My::Part: "`+part+`"}
`), vendored.Lock{}
	for url, text := range map[string]string{part: version + "outputs: {o: {value: {get_file: ../x.sh}}}", other: version, script: "far"} {
		files[vendored.Path(url)], lock[url] = text, vendored.Digest([]byte(text))
	}
	files[vendored.LockName] = lock.Text()
	graph := compile(t, files, "app/main.yaml", "env.yaml")
	member := func(b *hot.Bundle) string {
		return b.Template.Get("resources", "b", "properties", "resource_def", "type").Text()
	}

	b, faults := hot.Request(graph, hot.Options{Files: ir.Map(ir.Entry{Key: part}, ir.Entry{Key: other}, ir.Entry{Key: script})})
	if faults != nil || len(b.Files) != 3 || b.Files[script] != "far" || !strings.Contains(b.Files[part], `{"get_file": "`+script+`"}`) ||
		member(b) != other || b.Environment.Get("resource_registry", "My::Part").Text() != part {
		t.Errorf("the bundle is %+v (%v)", b, faults)
	}
	if b, _ = hot.Request(graph, hot.Options{}); !bind.IsTemplate(member(b)) || b.Files[member(b)] == "" {
		t.Errorf("a new stack names its template %q", member(b))
	}
}

func TestDefaultsAreWrittenWhereTheyAreLeftOut(t *testing.T) {
	graph := compile(t, archive(`
-- main.yaml --
VERSION
resources:
  plain: {type: OS::Nova::Server, properties: &server {flavor: f, image: i}}
  stated: {type: OS::Nova::Server, properties: {flavor: f, image: i, user_data_format: RAW}}
  aliased: {type: My::Server, properties: *server}
  handle: {type: OS::Heat::WaitConditionHandle}
  mapped: {type: OS::Heat::SoftwareDeployment}
  group: {type: OS::Heat::ResourceGroup, properties: {resource_def: {type: OS::Nova::Server, properties: *server}}}
  scaled: {type: OS::Heat::AutoScalingGroup, properties: {min_size: 1, max_size: 2, resource: {type: OS::Nova::Server, properties: *server}}}
  data: {type: OS::Heat::Value, properties: {value: {type: OS::Nova::Server}}}
  either: {type: OS::Heat::StructuredDeployment, properties: {server: s, signal_transport: {if: [true, null, NO_SIGNAL]}}}
-- env.yaml --
resource_registry: {My::Server: OS::Nova::Server, OS::Heat::SoftwareDeployment: OS::Heat::None}
`), "main.yaml", "env.yaml")
	b, _ := hot.Request(graph, hot.Options{Defaults: catalog.Defaults{SoftwareConfigTransport: "POLL_TEMP_URL", SignalTransport: "CFN_SIGNAL", UserDataFormat: "HEAT_CFNTOOLS"}})
	for name, want := range map[string]int{"plain": 2, "stated": 1, "aliased": 2, "handle": 0, "mapped": 0, "group": 2, "scaled": 2, "data": 0, "either": 1} {
		text := b.Template.Get("resources", name).PythonJSON()
		if got := strings.Count(text, "POLL_TEMP_URL") + strings.Count(text, "CFN_SIGNAL") + strings.Count(text, "HEAT_CFNTOOLS"); got != want {
			t.Errorf("%s has %d defaults, want %d: %s", name, got, want, text)
		}
	}
}

func TestEveryKindOfGroupGetsTheDefaults(t *testing.T) {
	graph := compile(t, archive(`
-- main.yaml --
VERSION
parameters:
  kind: {type: string, default: OS::Nova::Server}
  given: {type: json, default: {flavor: f, image: i, user_data_format: RAW}}
resources:
  aliased: {type: My::Fleet, properties: {resource_def: {type: OS::Nova::Server, properties: &server {flavor: f, image: i}}}}
  member: {type: OS::Heat::ResourceGroup, properties: {count: 0, resource_def: {type: My::Server, properties: *server}}}
  scaled: {type: My::Pool, properties: {min_size: 1, max_size: 2, resource: {type: My::Server, properties: *server}}}
  chain: {type: My::Steps, properties: {resources: [My::Server, OS::Heat::None, OS::Nova::Server], resource_properties: *server}}
  mixed: {type: My::Steps, properties: {resources: [My::Server, own.yaml], resource_properties: *server}}
  deployments: {type: OS::Heat::SoftwareDeploymentGroup, properties: {servers: {a: s}}}
  rollout: {type: My::Rollout, properties: {servers: {}}}
  nested:
    type: My::Fleet
    properties: {resource_def: {type: My::Steps, properties: {resources: [My::Server], resource_properties: *server}}}
  chosen: {type: My::Fleet, properties: {resource_def: {if: [true, {type: My::Server, properties: *server}, {type: own.yaml}]}}}
  computed: {type: My::Fleet, properties: {resource_def: {type: {get_param: kind}, properties: *server}}}
  merged: {type: My::Fleet, properties: {resource_def: {type: My::Server, properties: {get_param: given}}}}
  passed: {type: wrapper.yaml, properties: {member: {type: My::Server, properties: *server}}}
  provider: {type: My::Fleet, properties: {resource_def: {type: own.yaml, properties: *server}}}
  remote: {type: OS::Heat::Stack, properties: {template: {get_file: remote.yaml}}}
-- own.yaml --
VERSION
parameters: {flavor: {type: string, default: f}, image: {type: string, default: i}}
-- wrapper.yaml --
VERSION
parameters: {member: {type: json}}
resources: {group: {type: My::Fleet, properties: {resource_def: {get_param: member}}}}
-- remote.yaml --
VERSION
resources: {group: {type: My::Fleet, properties: {resource_def: {type: My::Server, properties: {flavor: f, image: i}}}}}
-- env.yaml --
resource_registry:
  My::Server: OS::Nova::Server
  My::Fleet: OS::Heat::ResourceGroup
  My::Pool: OS::Heat::AutoScalingGroup
  My::Steps: OS::Heat::ResourceChain
  My::Rollout: OS::Heat::StructuredDeploymentGroup
`), "main.yaml", "env.yaml")
	options := hot.Options{Defaults: catalog.Defaults{SoftwareConfigTransport: "POLL_TEMP_URL", SignalTransport: "TEMP_URL_SIGNAL", UserDataFormat: "SOFTWARE_CONFIG"}}
	exported, _ := hot.Export(graph, options)
	sent, _ := hot.Request(graph, options)
	if !ir.Equal(exported.Template, sent.Template) || !strings.Contains(sent.Files["remote.yaml"], "POLL_TEMP_URL") {
		t.Errorf("Heat is sent %s and %s", sent.Template.PythonJSON(), sent.Files["remote.yaml"])
	}
	exported.Files["env.yaml"] = hot.YAML(exported.Environment)
	for n := range compile(t, exported.Files, exported.Root, "env.yaml").AllNodes() {
		var want, got string
		switch top, _, _ := strings.Cut(string(n.Address), "/"); {
		case top == "mixed": // own.yaml would refuse them
		case top == "merged" && n.Type == "OS::Nova::Server":
			want = "POLL_TEMP_URLRAW"
		case n.Type == "OS::Nova::Server":
			want = "POLL_TEMP_URLSOFTWARE_CONFIG"
		case strings.Contains(n.Type, "Deployment"):
			want = "TEMP_URL_SIGNAL"
		case n.Type == "OS::Heat::None":
			continue
		}
		for _, key := range []string{"software_config_transport", "user_data_format", "signal_transport"} {
			got += n.Given.Get(key).Text()
		}
		if got != want {
			t.Errorf("%s is given %q, want %q", n.Address, got, want)
		}
	}
}

// Heat would replace the chain, and every server in it.
func TestAChainThatHeatHasKeepsItsProperties(t *testing.T) {
	const chain = `{type: OS::Heat::ResourceChain, properties: {resources: [OS::Nova::Server], resource_properties: {flavor: f, image: i}}}`
	stack := func(inner, more string) *ir.Graph {
		return compile(t, map[string]string{
			"main.yaml": version + "resources: {chain: " + chain + ", inner: {type: " + inner + "}" + more + "}",
			inner:       version + "resources: {chain: " + chain + "}",
		}, "main.yaml")
	}
	defaults := catalog.Defaults{SoftwareConfigTransport: "POLL_TEMP_URL"}
	for _, first := range []hot.Options{{}, {Defaults: defaults}} {
		before, _ := hot.Request(stack("a.yaml", ""), first)
		held := hot.Options{Defaults: defaults, Template: before.Template, Files: ir.Map(ir.Entry{Key: "a.yaml", Value: ir.String(before.Files["a.yaml"])})}
		for _, inner := range []string{"a.yaml", "renamed.yaml"} {
			after, _ := hot.Request(stack(inner, ", new: "+chain), held)
			if resources := after.Template.Get("resources"); !ir.Equal(resources.Get("chain"), before.Template.Get("resources", "chain")) ||
				after.Files[inner] != before.Files["a.yaml"] || !bind.HasKey(resources.Get("new"), "software_config_transport") {
				t.Errorf("after %v, Heat is sent %s and %s", first.Defaults, resources.PythonJSON(), after.Files[inner])
			}
		}
	}
}

func TestTheLibraryBecomesFiles(t *testing.T) {
	files := archive(`
-- main.yaml --
VERSION
parameters: {kind: {type: string, default: OS::Heat::PuppetSoftwareConfig}}
resources:
  web: {type: OS::Heat::Server, properties: {flavor: f, image: i, metadata: {role: web}}}
  site: {type: OS::Heat::SoftwareConfig, properties: {config: x, hosted_on: {where: "properties.metadata.role == 'web'"}}}
  computed: {type: OS::Heat::ResourceGroup, properties: {resource_def: {type: {get_param: kind}}}}
-- env.yaml --
resource_registry: {OS::Heat::Server: OS::Heat::PuppetSlaveServer, OS::Heat::SoftwareConfig: OS::Heat::PuppetSoftwareConfig}
-- clash.yaml --
resource_registry: {OS::Heat::SoftwareDeployment: OS::Heat::None}
`)
	b, faults := hot.Export(compile(t, files, "main.yaml", "env.yaml"), hot.Options{})
	b.Files["env.yaml"] = hot.YAML(b.Environment)
	plain := compile(t, b.Files, b.Root, "env.yaml")
	for n := range plain.Nodes() {
		if n.IsLibrary() {
			t.Errorf("%s still needs the library", n.Address)
		}
	}
	if server := plain.Node("site/deployment").Properties.Get("server").Referent(); faults != nil || server.Parent() != "web" {
		t.Errorf("the config is hosted on %q (%v)", server, faults)
	}
	if _, faults := hot.Export(compile(t, files, "main.yaml", "env.yaml", "clash.yaml"), hot.Options{}); len(faults) == 0 || faults[0].Span.Text() != "OS::Heat::SoftwareDeployment" {
		t.Errorf("a mapping that reaches into the library gave %v", faults)
	}
}

func TestAnExportWithOtherBootScriptsCannotUpdateAStack(t *testing.T) {
	const name = "hotc_boot_scripts_of_Server"
	withServer := func(properties string) *ir.Graph {
		return compile(t, map[string]string{
			"main.yaml":  version + "resources: {app: {type: inner.yaml}}",
			"inner.yaml": version + "resources: {web: {type: OS::Heat::Server, properties: {flavor: f, image: i, " + properties + "}}}",
		}, "main.yaml")
	}
	declared := func(b *hot.Bundle, _ []ir.Diagnostic) ir.Value { return b.Template.Get("parameters", name) }
	graph := withServer("user_data: one")
	first, sent := declared(hot.Export(graph, hot.Options{})), declared(hot.Request(graph, hot.Options{}))
	if !first.Get("immutable").Bool() || !ir.Equal(sent, first.Without("immutable")) {
		t.Errorf("an export has %v, and a request %v", first, sent)
	}
	if edited := declared(hot.Export(withServer("user_data: two"), hot.Options{})); !ir.Equal(edited, first) {
		t.Errorf("with other user data it is %v, and was %v", edited, first)
	}
	if ignoring := declared(hot.Export(withServer("user_data_update_policy: IGNORE"), hot.Options{})); !ir.Equal(ignoring, sent) {
		t.Errorf("for servers that ignore their user data it is %v", ignoring)
	}
	for file := range graph.Program.Data {
		graph.Program.Data[file] += "\n"
		newer := declared(hot.Export(graph, hot.Options{}))
		if ir.Equal(newer, first) {
			t.Errorf("an edit of %s does not show", file)
		}
		first = newer
	}
}

func TestALinkToAURLIsRefused(t *testing.T) {
	graph := compile(t, map[string]string{"main.yaml": version + "resources: {a: {type: 'http://127.0.0.1/a.yaml'}}\n"}, "main.yaml")
	if _, faults := hot.Request(graph, hot.Options{}); len(faults) != 1 || faults[0].Rule != "remote-file" {
		t.Errorf("the faults are %v", faults)
	}
}

func TestYAMLReadsBackTheSame(t *testing.T) {
	words := []string{"a", "No", "null", "~", "1e3", "0755", "22:22", ": ", " #", " ", "\n", "\n\n", "\r", "\t", "é", "😀", "\u2028", "\x00", "- ", "<<", "'", `"`, "\\", "...", "a:"}
	text := rapid.Map(rapid.SliceOfN(rapid.SampledFrom(words), 0, 4), func(parts []string) string { return strings.Join(parts, "") })
	var value func(depth int) *rapid.Generator[ir.Value]
	value = func(depth int) *rapid.Generator[ir.Value] {
		leaf := rapid.OneOf(rapid.Map(text, ir.String), rapid.Map(rapid.Float64(), ir.Float), rapid.Map(rapid.Int64(), ir.Int), rapid.Just(ir.Null()))
		if depth == 0 {
			return leaf
		}
		inner := value(depth - 1)
		entry := rapid.Custom(func(t *rapid.T) ir.Entry { return ir.Entry{Key: text.Draw(t, "key"), Value: inner.Draw(t, "value")} })
		return rapid.OneOf(leaf,
			rapid.Map(rapid.SliceOfN(inner, 0, 3), func(items []ir.Value) ir.Value { return ir.List(items...) }),
			rapid.Map(rapid.SliceOfN(entry, 0, 3), func(entries []ir.Entry) ir.Value { return ir.Map(entries...) }))
	}
	path := filepath.Join(t.TempDir(), "main.yaml")
	rapid.Check(t, func(t *rapid.T) {
		want := value(3).Draw(t, "value")
		written := version + hot.YAML(ir.Map(ir.Entry{Key: "description", Value: want}))
		if err := os.WriteFile(path, []byte(written), 0o600); err != nil {
			t.Fatal(err)
		}
		program, _ := compiler.New(compiler.Disk()).Compile(compiler.Inputs{Template: path})
		if got := program.Root.Document.Get("description").Data(); got.PythonJSON() != want.PythonJSON() {
			t.Fatalf("read %s from\n%s", got.PythonJSON(), written)
		}
	})
}
