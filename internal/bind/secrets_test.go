package bind_test

import (
	"io/fs"
	"slices"
	"strings"
	"testing"

	"github.com/hotc-project/hotc/compiler"
	"github.com/hotc-project/hotc/internal/bind"
	"github.com/hotc-project/hotc/ir"
)

type folder map[string]string

func (f folder) ReadFile(name string) ([]byte, error) {
	if text, ok := f[name]; ok {
		return []byte(text), nil
	}
	return nil, fs.ErrNotExist
}

// In each case the parameter p, or the text LEAK, goes to a hidden parameter, and q does not.
func TestASecretIsFollowedBack(t *testing.T) {
	const (
		version = "heat_template_version: 2021-04-16\n"
		db      = "type: db.yaml, properties: {user: {get_param: q}, password: "
	)
	for name, resources := range map[string]string{
		"direct":    "a: {" + db + "{get_param: p}}}",
		"literal":   "a: {" + db + "LEAK}}",
		"key":       "a: {" + db + "{get_param: [p, password]}}}, b: {" + db + "{get_param: [q, password]}}}",
		"branch":    "a: {" + db + "{if: [true, null, {get_param: p}]}}}",
		"function":  "a: {" + db + "{list_concat: [[{get_param: p}]]}}}",
		"mapped":    "a: {type: My::DB, properties: {password: {get_param: p}}}",
		"two deep":  "a: {type: outer.yaml, properties: {in: {get_param: p}, other: {get_param: q}}}",
		"value":     "v: {type: OS::Heat::Value, properties: {value: {get_param: p}}}, a: {" + db + "{get_attr: [v, value]}}}",
		"output":    "e: {type: same.yaml, properties: {in: {get_param: p}, other: {get_param: q}}}, a: {" + db + "{get_attr: [e, out]}}}",
		"stack id":  "e: {type: same.yaml, properties: {in: {get_param: p}}}, a: {" + db + "{get_resource: e}}}",
		"inside":    "e: {type: same.yaml, properties: {in: {get_param: p}}}, a: {" + db + "{get_attr: [e, resource.v.value]}}}",
		"members":   "g: {type: My::Group, properties: {resource_def: {type: same.yaml, properties: {in: {get_param: p}}}}}, a: {" + db + "{get_attr: [g, attributes, out]}}}",
		"group":     "g: {type: My::Group, properties: {resource_def: {type: My::Group, properties: {resource_def: {" + db + "{get_param: p}}}}}}}",
		"chain":     "g: {type: OS::Heat::ResourceChain, properties: {resources: {get_param: q}, resource_properties: {password: {get_param: p}}}}",
		"merged":    "g: {type: My::Group, properties: {resource_def: {type: db.yaml, properties: {map_merge: [{get_param: q}, {get_param: p}]}}}}",
		"computed":  "g: {type: My::Group, properties: {resource_def: {get_param: p}}}",
		"in a text": "a: {" + db + "{get_param: p}}}, b: {" + db + "{list_join: ['', [x, {get_param: q}]]}}}",
	} {
		files := folder{
			"/main.yaml":  version + "parameters: {p: {type: json}, q: {type: json}}\nresources: {" + resources + "}",
			"/db.yaml":    version + "parameters: {user: {type: string}, password: {type: string, hidden: true}}",
			"/outer.yaml": version + "parameters: {in: {type: json}, other: {type: json}}\nresources: {db: {type: db.yaml, properties: {password: {get_param: in}, user: {get_param: other}}}}",
			"/same.yaml": version + `parameters: {in: {type: json}, other: {type: json}}
resources: {v: {type: OS::Heat::Value, properties: {value: {get_param: in}}}}
outputs: {out: {value: {get_param: in}}, OS::stack_id: {value: {get_param: in}}, more: {value: {get_param: other}}}`,
			"/env.yaml": `resource_registry: {My::DB: db.yaml, My::Group: OS::Heat::ResourceGroup}
parameters: {p: '{"properties": {"password": "x"}}', q: {user: u}}`,
		}
		program, faults := compiler.New(files).Compile(compiler.Inputs{Template: "/main.yaml", Environments: []string{"/env.yaml"}})
		var got []string
		for _, b := range bind.SecretBindings(program) {
			got = append(got, b.Name)
		}
		for _, place := range program.Secrets.Places {
			got = append(got, place.Text())
		}
		want := []string{"p"}
		if strings.Contains(resources, "LEAK") {
			want = []string{"LEAK"}
		}
		if ir.HasErrors(faults) || !slices.Equal(got, want) {
			t.Errorf("%s: the secrets are %q (%v)", name, got, faults)
		}
	}
}

func TestADefaultThatIsGivenTwiceIsSecret(t *testing.T) {
	for _, declaration := range []string{
		"{type: string, hidden: true, default: LOST, default: KEPT}",
		"\n    default: LOST\n    type: string\n    hidden: true\n    default: KEPT",
		"\r\n    type: string\r\n    description: 'default: none'\r\n    'default':\r\n      LOST\r\n    default: KEPT\r\n    hidden: true",
	} {
		files := folder{"/main.yaml": "heat_template_version: 2021-04-16\nparameters:\n  p: " + declaration}
		program, _ := compiler.New(files).Compile(compiler.Inputs{Template: "/main.yaml"})
		var got []string
		for _, place := range program.Secrets.Places {
			got = append(got, place.Text())
		}
		if !slices.Equal(got, []string{"KEPT", "LOST"}) {
			t.Errorf("%q: the secrets are %q", declaration, got)
		}
	}
}
