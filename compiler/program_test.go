package compiler_test

import (
	"fmt"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/hotc-project/hotc/compiler"
	"github.com/hotc-project/hotc/ir"
)

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s is %v, want %v", what, got, want)
	}
}

func flag(name, value string) *ir.Binding { return &ir.Binding{Name: name, Value: ir.String(value)} }

func values(bindings []*ir.Binding) string {
	entries := make([]ir.Entry, len(bindings))
	for i, b := range bindings {
		entries[i] = ir.Entry{Key: b.Name, Value: b.Value}
	}
	return ir.Map(entries...).PythonJSON()
}

func TestFormatsLowerAlike(t *testing.T) {
	for version, template := range map[string]string{
		"2016-10-14": `
heat_template_version: newton
parameters:
  p: {type: number, default: 2, hidden: "false", constraints: [{range: {min: "1"}, description: why}]}
conditions: {c: true}
resources:
  r: {type: T, depends_on: other, condition: c, properties: {a: 1}}
outputs:
  o: {value: 3, condition: c}`,
		"2010-09-09": `{"AWSTemplateFormatVersion": "2010-09-09",
"Parameters": {"p": {"Type": "Number", "Default": 2, "NoEcho": true, "MinValue": "1", "ConstraintDescription": "why"}},
"Conditions": {"c": true},
"Resources": {"r": {"Type": "T", "DependsOn": ["other"], "Condition": "c", "Properties": {"a": 1}}},
"Outputs": {"o": {"Value": 3, "Condition": "c"}}}`,
	} {
		m := compile(t, "-- main.yaml --\n"+template).Root
		p, r, o := m.Parameter("p"), m.Resource("r"), m.Output("o")
		c := p.Type.Constraints[0]
		equal(t, "version", m.Version, version)
		equal(t, "parameter", fmt.Sprintln(p.Type.Kind, p.Default.Data(), p.Hidden, c.Kind, c.Min, c.Max, c.Description), "number 2 true range 1 null why\n")
		equal(t, "resource", fmt.Sprintln(r.Type, r.DependsOn[0].Data(), r.Condition.Data(), r.Properties.Data()), `T "other" "c" {"a": 1}`+"\n")
		equal(t, "output", fmt.Sprintln(o.Value.Data(), o.Condition.Data(), ir.ByName(m.Conditions)["c"].Body.Data()), `3 "c" true`+"\n")
	}
}

func TestMistakesLeaveNothingToEcho(t *testing.T) {
	source, inputs := load(txtar.Parse([]byte(`-- main.yaml --
heat_template_version: 2014-10-17
parameters:
  p: {type: strnig, defualt: 1, hiden: true}
resources:
  r: {type: T, propreties: {a: {Ref: p}}}
  again: {type: main.yaml}
outptus: {o: {value: 1}}`)))
	program, _ := compiler.New(source).Compile(inputs)
	m := program.Root
	p := m.Parameter("p")
	equal(t, "the version, which must have Ref", m.Version, "2013-05-23")
	equal(t, "Partial", m.Partial, true)
	equal(t, "type", p.Type.Kind, ir.AnyType)
	equal(t, "default", p.Default.Kind, ir.BadExpr)
	equal(t, "hidden", p.Hidden, true)
	equal(t, "properties", m.Resource("r").Properties.Kind, ir.BadExpr)
	equal(t, "the module behind the cycle", program.Modules[m.Links["main.yaml"]], nil)
}

func TestData(t *testing.T) {
	for _, c := range []struct{ name, content, want string }{
		{"text stays as it is", "\ufeffa\r\n\n", "\ufeffa\r\n\n"},
		{"empty", "", ""},
		{"binary", strings.Repeat("\xff", 58), strings.Repeat("/", 76) + "\n/w==\n"},
		{"template", "heat_template_version: 2013-05-23\ndescription: é\n", `{"heat_template_version": "2013-05-23", "description": "\u00e9"}`},
		{"text that passes for a template", "grep heat_template_version\n", `"grep heat_template_version"`},
		{"version key with an escape", `"heat_template_versio\x6e": pike`, `{"heat_template_version": "pike"}`},
		{"script with an escape", `printf "\x6e"`, `printf "\x6e"`},
		{"comment", "# heat_template_version\n", "# heat_template_version\n"},
	} {
		const folder = "/odd #?%41 ж/"
		source := memory{folder + "t": "{\"heat_template_version\": \"pike\", \"description\": {\"get_file\": \"f\"}}", folder + "f": c.content}
		program, findings := compiler.New(source).Compile(compiler.Inputs{Template: folder + "t"})
		got, ok := program.Data[program.Root.Links["f"]]
		if !ok || got != c.want || len(findings) > 0 {
			t.Errorf("%s: got %q and %v, want %q", c.name, got, findings, c.want)
		}
	}
}

const declarations = `-- main.yaml --
heat_template_version: wallaby
parameters: {s: {type: string}, l: {type: comma_delimited_list}, j: {type: json}}
resources: {r: {type: child.yaml}}
-- child.yaml --
heat_template_version: wallaby
parameters: {inner: {type: string}}
`

func TestValuesMerge(t *testing.T) {
	for _, c := range []struct{ strategy, first, second, want string }{
		{"overwrite", `{s: a, l: [x]}`, `{s: b, l: null}`, `{"s": "b", "l": ["x"]}`},
		{"overwrite", `{j: [0.00001, 0.000015]}`, `{}`, `{"j": ["1e-05", 1.5e-05]}`},
		{"merge", `{s: a, inner: i}`, `{s: b, inner: j}`, `{"s": "ab", "inner": "ij"}`},
		{"merge", `{l: [x]}`, `{l: [y]}`, `{"l": ["x", "y"]}`},
		{"merge", `{l: x}`, `{l: y}`, `{"l": "x,y"}`},
		{"merge", `{j: {a: [1], b: 1}}`, `{j: '{"a": [2], "b": null}'}`, `{"j": {"a": [2], "b": 1}}`},
		{"deep_merge", `{j: {a: [1], m: {t: x, n: 1}}}`, `{j: {a: [2], m: {t: y, n: 2}}}`, `{"j": {"a": [1, 2], "m": {"t": "xy", "n": 2}}}`},
	} {
		for _, section := range []string{"parameters", "parameter_defaults"} {
			env := compile(t, fmt.Sprintf("%s-- env1 --\nparameter_merge_strategies: {default: %s}\n%s: %s\n-- env2 --\n%[3]s: %[5]s\n",
				declarations, c.strategy, section, c.first, c.second)).Environment
			equal(t, c.first+" with "+c.second, values(append(env.Parameters, env.Defaults...)), c.want)
		}
	}
}

func TestFlagsWinAndEveryPlaceIsKept(t *testing.T) {
	env := compile(t, declarations+`-- env1 --
parameters:
  s: one
  s: two
  undeclared: dropped
-- env2 --
parameters: {s: three}`, flag("s", "a,b;c")).Environment
	equal(t, "parameters", values(env.Parameters), `{"s": "a,b;c"}`)
	var written []string
	for _, b := range env.Parameters[0].Overridden {
		written = append(written, b.Value.Origin().Text())
	}
	equal(t, "overridden values", strings.Join(written, " "), "one two three")
}

func TestRegistriesMerge(t *testing.T) {
	program := compile(t, declarations+`-- env1 --
resource_registry:
  A::Kept: OS::Heat::None
  A::Changed: OS::Heat::None
  resources: {gone: {hooks: pre-create}}
-- sub/env2 --
resource_registry:
  A::Changed: ../child.yaml
  resources:
    "web*":
      restricted_actions: [replace]
      inner: {hooks: pre-delete, B::One: X::Y, B::*: null, C::Two: X::Y}`)
	registry := program.Environment.Registry
	equal(t, "mappings", len(registry.Mappings), 2)
	equal(t, "the file of a type name", registry.Mappings[0].File, "")
	equal(t, "the changed mapping", program.Modules[registry.Mappings[1].File].Parameters[0].Name, "inner")
	equal(t, "entries", len(registry.Resources), 1)
	web := registry.Resources[0]
	inner := web.Resources[0]
	equal(t, "entry", fmt.Sprintln(web.Name, web.RestrictedActions, inner.Hooks, inner.Mappings[0].Name), "web* [replace] [pre-delete] C::Two\n")
}

func TestBind(t *testing.T) {
	source, inputs := load(txtar.Parse([]byte(declarations + `-- env1 --
parameter_merge_strategies: {l: merge}
parameters: {l: [x], s: file, j: {secret: 1}}
resource_registry: {A::B: child.yaml}
-- later --
parameter_defaults: {inner: i}
resource_registry: {A::C: absent.yaml}`)))
	inputs.Parameters = []*ir.Binding{flag("s", "flag"), {Name: "j", Value: ir.Unknown(ir.AnyType.Plain())}}
	c := compiler.New(source)
	planned, _ := c.Compile(inputs)

	bound, findings := c.Bind(planned, compiler.Inputs{Environments: []string{"/p/env1", "/p/later"}})
	equal(t, "parameters", values(bound.Environment.Parameters), `{"l": ["x"], "s": "flag", "j": {"secret": 1}}`)
	equal(t, "defaults", values(bound.Environment.Defaults), `{"inner": "i"}`)
	equal(t, "mappings", len(bound.Environment.Registry.Mappings), 1)
	if len(findings) != 1 || findings[0].Severity != ir.Warning || findings[0].Span.Text() != "A::C" {
		t.Errorf("want one warning of A::C, got %v", findings)
	}
	equal(t, "the plan's own value is known", planned.Environment.Parameters[2].Value.IsKnown(), false)

	bound, _ = c.Bind(planned, compiler.Inputs{Parameters: []*ir.Binding{flag("s", "new")}})
	equal(t, "a new flag", bound.Environment.Parameters[1].Value.Text(), "new")
}
