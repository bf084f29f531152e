package heat

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/hotc-project/hotc/internal/fields"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/ir/eval"
	"github.com/hotc-project/hotc/runtime"
)

func TestTheNoteSaysWhereSecretsComeOut(t *testing.T) {
	graph, _ := eval.Instantiate(request(t, `
parameters: {pw: {type: string, hidden: true, default: canary}}
resources:
  gen: {type: OS::Heat::RandomString}
  cc: {type: OS::Heat::CloudConfig, properties: {cloud_config: {password: {get_attr: [gen, value]}}}}
  mime: {type: OS::Heat::MultipartMime, properties: {parts: [{config: {get_resource: cc}}]}}
  told: {type: OS::Nova::Server, properties: {flavor: f, image: i, user_data: {get_resource: mime}}}
  untold: {type: OS::Nova::Server, properties: {flavor: f, image: i}}
  script: {type: OS::Heat::SoftwareConfig}
  a: {type: OS::Heat::SoftwareDeployment, properties: {server: {get_resource: told}, config: {get_resource: script}}}
  b: {type: OS::Heat::SoftwareDeployment, properties: {server: {get_resource: untold}, config: {get_resource: script}}}
  boxes: {type: OS::Heat::ResourceGroup, properties: {resource_def: {type: box.yaml, properties: {name: {get_param: pw}}}}}
  open: {type: OS::Swift::Container, properties: {name: open}}
  disk: {type: OS::Cinder::Volume, properties: {size: 1, name: {get_param: pw}}}
outputs:
  secret_config: {value: {get_attr: [mime, config]}}
  secret_show: {value: {get_attr: [told, show]}}
  secret_stdout: {value: {get_attr: [a, deploy_stdout]}}
  secret_name: {value: {get_attr: [disk, display_name]}}
  secret_ids: {value: {get_attr: [boxes, id]}}
  address: {value: {get_attr: [told, first_address]}}
  id: {value: {get_resource: told}}
  stdout: {value: {get_attr: [b, deploy_stdout]}}
  size: {value: {get_attr: [disk, size]}}
  name: {value: {get_resource: open}}
-- box.yaml --
parameters: {name: {type: string}}
resources: {box: {type: OS::Swift::Container, properties: {name: {get_param: name}}}}
outputs: {id: {value: {get_resource: box}}}
`).Program, eval.Options{})
	x := expose(graph)
	want := slices.DeleteFunc(graph.Root.Outputs.Keys(), func(name string) bool { return !strings.HasPrefix(name, "secret_") })
	if got := x.outputs(); !slices.Equal(got, want) {
		t.Errorf("the secret outputs are %q, want %q", got, want)
	}
	n := note{Value: ir.Map(ir.Entry{Key: noteSecretIDs, Value: x.ids()})}
	for address, hidden := range map[ir.Address]bool{"boxes/7/box": true, "open": false, "told": false} {
		if n.hidesID(&resource{address: address, id: imageID}) != hidden {
			t.Errorf("%s is not treated as hidden: %t, by %s", address, hidden, n.PythonJSON())
		}
	}
}

func TestACommandWithoutTheProgramShowsNoSecret(t *testing.T) {
	for note, want := range map[string]string{
		`"secret_inputs": true,`:  "box a b", // the first release's note has too few outputs
		`"secret_inputs": false,`: "a",
		`"stack": "s", "secret_inputs": true, "secret_outputs": ["b"], "secret_ids": {"box": true},`: "box b",
		`"stack": "s", "had_secrets": true,`:       "box a b", // a failed update may have left them
		`"stack": "s", "seal": {},`:                "box a b",
		`"stack": "outer", "secret_inputs": true,`: "box a b",
	} {
		s, b := held{status: "UPDATE_FAILED", note: note, resources: []made{
			{address: "box", kind: container}, {address: "gen", kind: random, id: imageID, attributes: `{"value": "generated"}`},
		}}.serve(t)
		s.Reply("GET /v1/stacks/s/1", http.StatusOK, `{"stack": {"outputs": [{"output_key": "a", "output_value": "it is generated"}, {"output_key": "b", "output_value": "x"}]}}`)
		status, err := b.Status(s.Context(), runtime.StatusRequest{Stack: "s"})
		read, failure := b.Outputs(s.Context(), runtime.OutputsRequest{Stack: "s"})
		if err != nil || failure != nil {
			t.Fatal(err, failure)
		}
		var masked []string
		for _, r := range status.Stacks[0].Resources {
			if r.ID == ir.Mask {
				masked = append(masked, string(r.Address))
			}
		}
		masked = append(masked, slices.DeleteFunc(read.Outputs.Keys(), func(key string) bool { return !read.Outputs.Get(key).IsSecret() })...)
		if got := strings.Join(masked, " "); got != want {
			t.Errorf("with %s these are masked: %q, want %q", note, got, want)
		}
	}
}

func TestASecretThatIsReplacedStaysMasked(t *testing.T) {
	was := fields.Map{"name": ir.String("box-old-canary"), "meta": fields.Map{"key": ir.String("second-canary"), "team": ir.String("storage")}.Value()}.Value()
	now := put(was.With("name", ir.String("box-new").Secret()), ir.String("new").Secret(), "meta", "key")
	c := &redactor{stack: &stack{}}
	c.recall(&row{resource: &resource{}, given: was}, &ir.Node{Given: now})
	if got, want := c.mask("box-old-canary of storage has second-canary"), ir.Mask+" of storage has "+ir.Mask; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
