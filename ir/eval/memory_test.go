package eval_test

import (
	"cmp"
	"flag"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"
	"weak"

	"golang.org/x/tools/txtar"

	"github.com/hotc-project/hotc/compiler"
	"github.com/hotc-project/hotc/internal/scribble"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/ir/eval"
)

var (
	overcloud = flag.String("overcloud", "", "the `folder` of a rendered TripleO overcloud, to edit as well")
	edits     = flag.Int("edits", 25, "how many random edits each stack gets")
)

// A session is a stack that is being edited.
type session struct {
	files    files
	inputs   compiler.Inputs
	compiler *compiler.Compiler
	memory   eval.Memory
}

func newSession(f files, template string, environments ...string) *session {
	s := &session{files: f, compiler: compiler.New(f), inputs: compiler.Inputs{Template: "/stack/" + template}}
	for _, name := range environments {
		s.inputs.Environments = append(s.inputs.Environments, "/stack/"+name)
	}
	return s
}

func (s *session) set(name, text string) {
	s.files[name] = text
	s.compiler.Forget("/stack/" + name)
}

// check compares all of two graphs, down to the places that each value has passed.
func (s *session) check(t *testing.T) *ir.Program {
	t.Helper()
	program, _ := s.compiler.Compile(s.inputs)
	got, found := eval.Instantiate(program, eval.Options{Memory: &s.memory})
	want, fresh := eval.Instantiate(program, eval.Options{})
	if !reflect.DeepEqual(found, fresh) {
		t.Fatalf("with a memory it finds\n%sand without\n%s", describe(found), describe(fresh))
	}
	if !reflect.DeepEqual(got.Root, want.Root) {
		t.Fatal("the graphs differ")
	}
	return program
}

func readFolder(t *testing.T, dir string) files {
	f := files{}
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		text, err := os.ReadFile(filepath.Join(dir, name))
		f[name] = string(text)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return f
}

// sessions returns the rules' cases, the scenarios and the examples.
func sessions(t *testing.T) map[string]*session {
	stacks := map[string]files{"layers": layers(), "readers": readers(), "production": readFolder(t, "../../examples/production")}
	archives, _ := filepath.Glob("../../testdata/analyzer/*/*.txtar")
	for _, name := range archives {
		archive, err := txtar.ParseFile(name)
		if err != nil {
			t.Fatal(err)
		}
		name = strings.TrimPrefix(filepath.ToSlash(name), "../../testdata/")
		stacks[name] = files{}
		for _, file := range archive.Files {
			stacks[name][file.Name] = string(file.Data)
		}
	}
	stacks["three-tier"] = readFolder(t, "../../testdata/scenarios/three-tier")
	all := map[string]*session{}
	for name, f := range stacks {
		isOther := func(file string) bool { return !strings.HasPrefix(file, "env") && file != "prod.yaml" }
		all[name] = newSession(f, "main.yaml", slices.DeleteFunc(slices.Sorted(maps.Keys(f)), isOther)...)
	}
	if *overcloud != "" {
		all["overcloud"] = newSession(readFolder(t, *overcloud), "overcloud.yaml", "overcloud-resource-registry-puppet.yaml", "required-values.yaml")
	}
	return all
}

func TestMemoryChangesNoResult(t *testing.T) {
	stopped := make(chan struct{})
	close(stopped)
	var saved eval.Saved
	for name, s := range sessions(t) {
		t.Run(name, func(t *testing.T) {
			program, original, random := s.check(t), maps.Clone(s.files), rand.New(rand.NewPCG(1, 2))
			names := slices.DeleteFunc(slices.Sorted(maps.Keys(s.files)), func(name string) bool {
				return program.Modules["/stack/"+name] == nil && program.Data["/stack/"+name] == "" && !slices.Contains(s.inputs.Environments, "/stack/"+name)
			})
			for range *edits * cmp.Or(map[string]int{"layers": 20, "readers": 40}[name], 1) {
				file := names[random.IntN(len(names))]
				if random.IntN(3) == 0 { // most stacks have its places in their values
					file = strings.TrimPrefix(s.inputs.Template, "/stack/")
				}
				s.set(file, scribble.Edit(random, s.files[file], original[file]))
				if random.IntN(4) == 0 {
					program, _ := s.compiler.Compile(s.inputs)
					eval.Instantiate(program, eval.Options{Memory: &s.memory, Stop: stopped})
					continue
				}
				s.check(t)
				last := s.memory.Saved()
				saved = eval.Saved{Stacks: saved.Stacks + last.Stacks, Pieces: saved.Pieces + last.Pieces}
			}
		})
	}
	if t.Logf("saved %+v", saved); saved.Stacks == 0 || saved.Pieces == 0 {
		t.Fail()
	}
}

// layers has stacks that share templates, and that each depend on the run in some other way.
func layers() files {
	return files{
		"env.yaml": "resource_registry: {My::Leaf: leaf.yaml}\nparameter_defaults: {colour: red}\n",
		"main.yaml": header + `
parameters:
  settings: {type: json, default: {size: 0, names: [a, b], nested: {key: value}}}
  password: {type: string, hidden: true, default: secret}
  open: {type: string}
  both: {type: boolean, default: true}
resources:
  server: {type: OS::Nova::Server, properties: {flavor: small, image: debian, networks: [{network: lan}]}}
  left:
    type: middle.yaml
    metadata: {side: left}
    properties: {settings: {get_param: settings}, label: {str_replace: {template: a-NAME, params: {NAME: {get_param: open}}}}}
  right:
    type: middle.yaml
    condition: {get_param: both}
    properties: {settings: {get_param: settings}, label: {get_param: password}}
  outside: {type: address.yaml, properties: {addresses: {get_attr: [server, networks]}}}
  last: {type: My::Leaf, properties: {size: 1, name: {get_attr: [left, faulty]}}}
  plain: {type: other.yaml}
outputs:
  names: {value: {get_attr: [left, names]}}
  inner: {value: {get_attr: [left, resource.one, name]}}
`,
		"middle.yaml": header + `
parameters:
  settings: {type: json}
  label: {type: string}
conditions:
  is_empty: {equals: [{get_param: [settings, size]}, 0]}
resources:
  one: {type: My::Leaf, properties: {size: {get_param: [settings, size]}, name: {get_param: label}}}
  absent: {type: other.yaml, condition: {not: is_empty}}
  many:
    type: OS::Heat::ResourceGroup
    properties: {count: 5, resource_def: {type: My::Leaf, properties: {size: 2, name: n%index%}}}
outputs:
  names: {value: {yaql: {expression: $.data, data: [{get_attr: [many, name]}, {get_param: [settings, nested]}]}}}
  faulty: {value: {list_join: [",", {get_param: settings}]}}
  facade: {value: {resource_facade: metadata}}
`,
		"leaf.yaml": header + `
parameters:
  size: {type: number, constraints: [{range: {min: 1}}]}
  name: {type: string}
  colour: {type: string, default: blue}
resources:
  config: {type: OS::Heat::SoftwareConfig, properties: {config: {get_file: boot.sh}}}
  volume: {type: OS::Cinder::Volume, properties: {size: {get_param: size}, metadata: {get_parm: colour}}}
outputs:
  name: {value: {list_join: ["-", [{get_param: name}, {get_param: colour}]]}}
`,
		"address.yaml": header + "parameters: {addresses: {type: json}}\noutputs: {wan: {value: {get_param: [addresses, wan]}}}\n",
		"other.yaml":   header + "resources:\n  text: {type: OS::Heat::Value, properties: {value: {if: [true, 1, {get_param: gone}]}}}\n",
		"boot.sh":      "#!/bin/sh\ntrue\n",
	}
}

// readers has resources and outputs that each depend on the rest of their stack in some other way.
func readers() files {
	return files{
		"main.yaml": header + `
parameters:
  size: {type: number, default: 2}
  label: {type: string, default: source}
  settings: {type: json, default: {colour: red, sizes: [1, 2]}}
  large: {type: boolean, default: true}
  open: {type: boolean}
conditions:
  is_large: {get_param: large}
  is_open: {and: [is_large, {get_param: open}]}
  is_tall: {equals: [{get_param: [settings, heigth]}, 3]}
resources:
  source: {type: OS::Heat::Value, properties: {value: &shared {name: {get_param: label}, colour: blue}}}
  reader: {type: OS::Heat::Value, properties: {value: [{get_attr: [source, value, name]}, {get_attr: [source, value, color]}]}}
  alias: {type: OS::Heat::Value, properties: {value: *shared}}
  named: {type: OS::Heat::Value, properties: {value: {get_attr: [{get_param: label}, value]}}}
  chosen: {type: OS::Heat::Value, properties: {value: [{if: [is_large, one, {get_attr: [late, value]}]}, {if: [is_open, {get_resource: net}]}]}}
  tall: {type: OS::Heat::Value, properties: {value: {if: [is_tall, 1, 2]}}}
  script: {type: OS::Heat::SoftwareConfig, properties: {config: {get_file: boot.sh}}}
  net: {type: OS::Neutron::Net, condition: is_large}
  subnet: {type: OS::Neutron::Subnet, properties: {network: {get_resource: net}, cidr: 10.0.0.0/24}}
  port: {type: OS::Neutron::Port, properties: {network: {get_resource: net}}}
  child: {type: child.yaml, metadata: {side: left}, properties: {text: {get_attr: [source, value, name]}, other: fixed, length: 8}}
  twin: {type: child.yaml, depends_on: child, properties: {text: twin, other: {get_param: [settings, colour]}}}
  group:
    type: OS::Heat::ResourceGroup
    properties: {count: {get_param: size}, resource_def: {type: child.yaml, properties: {text: n%index%, other: member}}}
  late: {type: OS::Heat::Value, properties: {value: [{get_attr: [child, text]}, {get_attr: [group, text]}]}}
  inside: {type: OS::Heat::Value, properties: {value: {get_attr: [child, resource.hidden, value]}}}
  ping: {type: OS::Heat::Value, properties: {value: {get_attr: [pong, value]}}}
  pong: {type: OS::Heat::Value, properties: {value: [{get_attr: [ping, value]}, {get_attr: [source, value]}]}}
outputs:
  text: {value: {get_attr: [twin, text]}}
  joined: {value: {get_attr: [child, joined]}, condition: is_large}
  ids: {value: [{get_resource: child}, {get_attr: [group, refs]}, {get_attr: [port, fixed_ips, 0]}]}
  second: {value: {get_attr: [port, fixed_ips, 1]}}
  stack: {value: {get_param: OS::stack_name}}
`,
		"child.yaml": header + `
parameters: {text: {type: string}, other: {type: string}, length: {type: number, default: 4, constraints: [{allowed_values: [4, 8]}]}}
resources:
  random: {type: OS::Heat::RandomString, properties: {length: {get_param: length}}}
  absent: {type: OS::Heat::Value, condition: false, properties: {value: [{get_param: length}, {get_attr: [random, value]}]}}
  hidden: {type: OS::Heat::Value, properties: {value: kept}}
  shown: {type: OS::Heat::Value, properties: {value: {get_param: text}}}
  both: {type: OS::Heat::Value, properties: {value: [{get_attr: [shown, value]}, {get_param: other}, {get_file: boot.sh}]}}
outputs:
  text: {value: {get_attr: [shown, value]}}
  joined: {value: {list_join: [",", {get_attr: [both, value]}]}}
  random: {value: {get_attr: [random, value]}}
  facade: {value: {resource_facade: metadata}}
  OS::stack_id: {value: {get_param: other}}
`,
		"boot.sh": "#!/bin/sh\ntrue\n",
	}
}

func TestMemoryKeepsTheResourcesThatAnEditLeavesAlone(t *testing.T) {
	s := newSession(files{"main.yaml": header + `
parameters: {name: {type: string, default: a}}
resources:
  one: {type: OS::Heat::Value, properties: {value: {get_param: name}}}
  two: {type: OS::Heat::Value, properties: {value: {get_attr: [one, value]}}}
outputs:
  text: {value: {get_attr: [two, value]}}
  fixed: {value: b}
`}, "main.yaml")
	s.check(t)
	for _, edit := range []struct {
		old, with string
		pieces    int
	}{
		{"parameters:", "# every place moves\nparameters:", 6},
		{"value: b", "value: c", 5},
		{"default: a", "default: b", 2}, // the edges of two, and the fixed output
		{"[one, value]", "[one,  value]", 3},
		{"  two:", "  three: {type: OS::Heat::None}\n  two:", 0},
	} {
		s.set("main.yaml", strings.Replace(s.files["main.yaml"], edit.old, edit.with, 1))
		if s.check(t); s.memory.Saved().Pieces != edit.pieces {
			t.Errorf("%v: it has saved %+v", edit, s.memory.Saved())
		}
	}
}

// Random edits seldom hit just these.
func TestMemoryNoticesWhatAResourceReads(t *testing.T) {
	for _, edit := range []struct{ file, old, with string }{
		{"child.yaml", "value: kept", "value: lost"},
		{"child.yaml", `",", {get_attr`, `[], {get_attr`},
		{"child.yaml", "  text: {value", "  test: {value"},
		{"boot.sh", "true", "false"},
		{"main.yaml", "side: left", "side: right"},
		{"main.yaml", "default: 2", "default: 0"},
		{"main.yaml", "default: true", "default: false"},
		{"main.yaml", "default: source", "default: alias"},
		{"main.yaml", "colour: blue", "color: blue"},
		{"main.yaml", "heigth", "sizes"},
		{"main.yaml", "{get_attr: [pong, value]}", "1"},
		{"main.yaml", "cidr: 10.0.0.0/24", "cidr: 'fd00::/64', ip_version: 6"},
		{"main.yaml", "{network: {get_resource: net}}}", "{network: other}}"},
		{"main.yaml", "{get_param: OS::stack_name}", "{get_param: {list_join: [i, [s, ze]]}}"},
	} {
		t.Run(edit.with, func(t *testing.T) {
			s := newSession(readers(), "main.yaml")
			s.check(t)
			for _, step := range [][3]string{{edit.file, edit.old, edit.with}, {"main.yaml", "default: 2", "default: 3"}, {"main.yaml", "resources:", "\nresources:"}} {
				s.set(step[0], strings.Replace(s.files[step[0]], step[1], step[2], 1))
				s.check(t)
			}
		})
	}
}

func TestMemoryKeepsWhatAnEditLeavesAlone(t *testing.T) {
	s := newSession(files{
		"main.yaml": header + `
parameters: {name: {type: string, default: a}}
resources:
  one: {type: one.yaml, properties: {name: {get_param: name}}}
  two: {type: two.yaml}
`,
		"one.yaml": header + "parameters: {name: {type: string}}\nresources: {inner: {type: two.yaml}}\n",
		"two.yaml": header + "outputs: {text: {value: a}}\n",
	}, "main.yaml")
	s.check(t)
	for _, edit := range []struct {
		file, old, with string
		reused          int
	}{
		{"main.yaml", "parameters:", "# every place moves\nparameters:", 3},
		{"main.yaml", "default: a", "default: b", 2},
		{"one.yaml", "name: {", "name: {description: a, ", 2},
		{"two.yaml", "value: a", "value: b", 0},
	} {
		s.set(edit.file, strings.Replace(s.files[edit.file], edit.old, edit.with, 1))
		if s.check(t); s.memory.Saved().Stacks != edit.reused {
			t.Errorf("%v: it has reused %d stacks", edit, s.memory.Saved().Stacks)
		}
	}
}

// The nested stack keeps its template and its parameters, and yet comes out otherwise.
func TestMemoryNoticesWhatChangesAroundAStack(t *testing.T) {
	for name, edit := range map[string]struct{ main, old, with string }{
		"another stack is the first of a template": {
			header + "resources:\n  a: {type: My::Leaf}\n  b: {type: child.yaml, depends_on: a, properties: {name: {text: a}}}\n", "My::Leaf", "OS::Heat::None",
		},
		"a map is now taken for a misspelt call": {
			"heat_template_version: 2013-05-23\nresources:\n  b: {type: child.yaml, properties: {name: {text: {list_concatt: []}}}}\n", "2013-05-23", "2021-04-16",
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSession(files{
				"main.yaml": edit.main, "env.yaml": "resource_registry: {My::Leaf: leaf.yaml}",
				"child.yaml": header + `
parameters: {name: {type: json}}
resources:
  leaf: {type: My::Leaf}
  net: {type: OS::Neutron::Net, properties: {name: {get_param: [name, text]}}}
`,
				"leaf.yaml": header + "outputs: {a: {value: {if: [true, 1, {get_param: gone}]}}}",
			}, "main.yaml", "env.yaml")
			s.check(t)
			s.set("main.yaml", strings.Replace(edit.main, edit.old, edit.with, 1))
			s.check(t)
		})
	}
}

// The condition depends on the network's name, though no parameter of its stack changes with that.
func TestMemoryNoticesAConditionThatLooksOutside(t *testing.T) {
	s := newSession(files{
		"main.yaml": header + `
resources:
  net: {type: OS::Neutron::Net, properties: {name: lan}}
  server: {type: OS::Nova::Server, properties: {flavor: small, image: debian, networks: [{network: {get_resource: net}}]}}
  child: {type: child.yaml, condition: {get_param: open}, properties: {addresses: {get_attr: [server, networks]}}}
parameters: {open: {type: boolean}}
`,
		"child.yaml": header + `
parameters: {addresses: {type: json}}
conditions: {is_inside: {equals: [{get_param: [addresses, wan]}, ""]}}
resources:
  text: {type: OS::Heat::RandomString}
  copy: {type: OS::Heat::Value, condition: is_inside, properties: {value: {get_resource: text}}}
`,
	}, "main.yaml")
	s.check(t)
	s.set("main.yaml", strings.Replace(s.files["main.yaml"], "lan", "wan", 1))
	s.check(t)
}

func TestMemoryLetsGoOfAnEditedFile(t *testing.T) {
	for _, name := range []string{"main.yaml", "child.yaml"} {
		f := readers()
		f[name] += "  missing: {value: {get_param: [settings, colours]}}\n"
		s := newSession(f, "main.yaml")
		old := weak.Make(s.check(t).Modules["/stack/"+name].File)
		s.set(name, "# every place moves\n"+f[name])
		s.check(t)
		if runtime.GC(); old.Value() != nil || s.memory.Saved().Pieces == 0 {
			t.Errorf("it holds on to the old %s, or has saved nothing: %+v", name, s.memory.Saved())
		}
	}
}

// What goes to a template that is not known is hidden by its name, whichever template hides that.
func TestMemoryNoticesANameThatIsNowHidden(t *testing.T) {
	s := newSession(files{
		"main.yaml": header + "parameters: {token: {type: string, hidden: false}}\nresources: {child: {type: child.yaml}}\n",
		"child.yaml": header + `
resources:
  text: {type: OS::Heat::RandomString}
  stack: {type: OS::Heat::Stack, properties: {template: {get_attr: [text, value]}, parameters: {token: a}}}
`,
	}, "main.yaml")
	s.check(t)
	s.set("main.yaml", strings.Replace(s.files["main.yaml"], "false", "true", 1))
	s.check(t)
}

func TestMemoryNoticesThatAnotherTextIsNowSecret(t *testing.T) {
	s := newSession(files{"main.yaml": header + `
resources:
  one: {type: OS::Heat::Value, properties: {value: sesame}}
  two: {type: OS::Heat::Value, properties: {value: sesame}}
  user: {type: OS::Keystone::User, properties: {password: {get_attr: [one, value]}}}
`}, "main.yaml")
	s.check(t)
	s.set("main.yaml", strings.Replace(s.files["main.yaml"], "[one,", "[two,", 1))
	s.check(t)
}

func TestLanesChangeNothingFromRunToRun(t *testing.T) {
	program, _ := layers().compile()
	want, first := eval.Instantiate(program, eval.Options{})
	for range 20 {
		if got, found := eval.Instantiate(program, eval.Options{}); !reflect.DeepEqual(found, first) || !reflect.DeepEqual(got.Root, want.Root) {
			t.Fatalf("one run finds\n%sand another\n%s", describe(first), describe(found))
		}
	}
}

// One of two siblings has more than half of the nodes that a stack may have.
func TestLaneThatSpendsItsShareIsNotRefused(t *testing.T) {
	group := func(count string) string {
		return header + "resources: {a: {type: OS::Heat::ResourceGroup, properties: {count: " + count + ", resource_def: {type: OS::Heat::None}}}}"
	}
	graph, found := files{
		"main.yaml":  header + "resources: {large: {type: large.yaml}, small: {type: small.yaml}}",
		"large.yaml": group("130000"), "small.yaml": group("1"),
	}.build()
	if len(found) > 0 || len(graph.Root.Nodes[0].Child.Nodes[0].Child.Nodes) != 130000 {
		t.Error(describe(found))
	}
}
