//go:build lab

package heat

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime"
	"github.com/hotc-project/hotc/runtime/internal/cloud"
	"github.com/hotc-project/hotc/runtime/internal/cloud/cloudtest"
	"github.com/hotc-project/hotc/runtime/internal/labtest"
)

// A history takes one stack on the lab's Heat through several templates.
type history struct {
	*testing.T
	*backend

	name string
}

// histories runs each in a stack of its own, in one project.
func histories(t *testing.T, all map[string]func(history)) {
	t.Parallel()
	p := labtest.NewProject(t)
	for name, run := range all {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h := history{t, newBackend(p.Cloud), name}
			defer func() {
				_, err := h.Destroy(t.Context(), runtime.DestroyRequest{Stack: name})
				h.must(err)
			}()
			run(h)
		})
	}
}

func (h history) request(text string, flags ...*ir.Binding) runtime.ApplyRequest {
	r := request(h.T, text, flags...)
	r.Stack, r.Timeout = h.name, 5*time.Minute
	return r
}

// apply wants the preview to have these changes, the run to make them, and a second preview to have none.
func (h history) apply(text, want string, flags ...*ir.Binding) runtime.Result {
	h.Helper()
	r := h.request(text, flags...)
	preview, err := h.Preview(h.Context(), r)
	if got := summary(preview); err != nil || got != want {
		h.Fatalf("the preview is %q, want %q (%v: %v)", got, want, err, preview.Diagnostics)
	}
	result := h.run(r)
	if got := summary(result); got != strings.ReplaceAll(want, "?", "") {
		h.Errorf("the run made %q, want %q", got, want)
	}
	return result
}

func (h history) run(r runtime.ApplyRequest) runtime.Result {
	h.Helper()
	result, err := h.Apply(h.Context(), r)
	if err != nil {
		h.Fatalf("%v: %v", err, result.Diagnostics)
	}
	if again, err := h.Preview(h.Context(), r); err != nil || summary(again) != "" {
		h.Errorf("a second preview is %q (%v: %v)", summary(again), err, again.Diagnostics)
	}
	return result
}

// fails wants a run to end with a finding of the rule.
func (h history) fails(r runtime.ApplyRequest, rule string) {
	h.Helper()
	if result, err := h.Apply(h.Context(), r); !errors.Is(err, runtime.ErrFailed) || finding(result, rule) == "" {
		h.Fatalf("the run gave %v and %v, want %s", err, result.Diagnostics, rule)
	}
}

func (h history) get(kind cloud.Kind, path ...string) ir.Value {
	h.Helper()
	body, err := h.cloud.Service(kind).Get(h.Context(), cloud.Path(path...))
	h.must(err)
	return body.Get(body.Keys()[0])
}

// discard deletes what a stack has let go of, which must be there.
func (h history) discard(kind cloud.Kind, path ...string) {
	h.Helper()
	_, err := h.cloud.Service(kind).Do(h.Context(), cloud.Request{Method: http.MethodDelete, Path: cloud.Path(path...)})
	h.must(err)
}

func (h history) must(err error) {
	h.Helper()
	if err != nil {
		h.Fatal(err)
	}
}

func output(result runtime.Result) string { return result.Outputs.Get("id").Text() }

func TestThePreviewIsTrue(t *testing.T) {
	histories(t, map[string]func(history){
		"inside": heatStack, "handle": keptValues, "rule": wipedRule, "names": nameAndID, "scaling": scalingGroup,
	})
}

func TestNothingIsLost(t *testing.T) {
	histories(t, map[string]func(history){
		"late": latePolicy, "link": renamedLink, "container": sameContainer, "key": retainedKey, "refused": refusedDelete,
	})
}

func scalingGroup(h history) {
	group := func(settings, value string) string {
		return `
resources:
  g: {type: OS::Heat::AutoScalingGroup, properties: {max_size: 5, ` + settings + `, resource: {type: OS::Heat::TestResource, properties: {value: ` + value + `}}}}
  up: {type: OS::Heat::ScalingPolicy, properties: {auto_scaling_group_id: {get_resource: g}, adjustment_type: change_in_capacity, scaling_adjustment: 1}}`
	}
	oldest := h.run(h.request(group("min_size: 1", "a"))).Changes[0].Address
	h.apply(group("min_size: 1", "a"), "")
	grown := h.run(h.request(group("min_size: 2", "a")))
	newest := grown.Changes[0].Address
	if newest == oldest {
		newest = grown.Changes[1].Address
	}
	h.apply(group("min_size: 1", "a"), "")
	want := []string{"delete " + string(oldest), "update " + string(newest)}
	if newest < oldest {
		slices.Reverse(want)
	}
	h.apply(group("min_size: 1, desired_capacity: 1", "b"), strings.Join(want, ", "))

	rolling := h.request(group("min_size: 1, rolling_updates: {min_in_service: 1}", "c"))
	rolling.Forbid = []runtime.Action{runtime.Replace}
	h.fails(rolling, "forbidden-change")
	if rolling.Forbid = nil; !strings.Contains(summary(h.run(rolling)), "delete "+string(newest)) {
		h.Error("the rolling update kept the oldest member")
	}
}

func heatStack(h history) {
	const text = `
parameters: {want: {type: boolean, default: true}, word: {type: string, default: a}}
resources:
  app: {type: OS::Heat::Stack, properties: {template: {get_file: child.yaml}, parameters: {want: {get_param: want}, word: {get_param: word}}}}
outputs: {id: {value: {get_attr: [app, outputs, password]}}}
-- child.yaml --
parameters: {want: {type: boolean}, word: {type: string}}
resources:
  data: {type: OS::Cinder::Volume, condition: {get_param: want}, properties: {size: 1}}
  gen: {type: OS::Heat::RandomString}
  note: {type: OS::Heat::TestResource, properties: {value: {get_param: word}}}
outputs: {password: {value: {get_attr: [gen, value]}}}`
	h.apply(text, "create app/data, create app/gen, create app/note")
	if read, err := h.Outputs(h.Context(), runtime.OutputsRequest{Stack: h.name}); err != nil || !read.Outputs.IsSecret() {
		h.Errorf("the password is not secret (%v)", err)
	}
	h.apply(text, "update app/note", flag("word", "b"))
	r := h.request(text, flag("word", "b"), flag("want", "false"))
	r.Forbid = []runtime.Action{runtime.Delete}
	h.fails(r, "forbidden-change")
	h.apply(text, "delete app/data erases", flag("word", "b"), flag("want", "false"))
}

// keptValues has values that Heat does not show: a handle's URL, and a hidden parameter.
func keptValues(h history) {
	const text = `
parameters: {pw: {type: string, hidden: true, default: changeme}, word: {type: string, default: a}, other: {type: string, default: x}}
resources:
  handle: {type: AWS::CloudFormation::WaitConditionHandle}
  script: {type: OS::Heat::SoftwareConfig, properties: {config: {list_join: [' ', [{get_resource: handle}, {get_param: pw}, {get_param: other}]]}}}
  mime: {type: OS::Heat::MultipartMime, properties: {parts: [{config: {get_resource: script}}]}}
  note: {type: OS::Heat::TestResource, properties: {value: {get_param: word}}}
  mapped: {type: OS::Heat::TestResource}
outputs: {id: {value: {get_attr: [mime, config]}}}`
	const mapping = "\n-- env.yaml --\nresource_registry: {OS::Heat::TestResource: OS::Heat::None}"
	h.apply(text+mapping, "create handle, create mapped, create mime, create note, create script", flag("pw", "canary-52"), flag("other", "y"))
	h.fails(h.request(text, flag("other", "y")), "omitted-parameter")
	status, err := h.Status(h.Context(), runtime.StatusRequest{Stack: h.name})
	h.must(err)
	kept := &ir.Binding{Name: "pw", Value: status.Stacks[0].Parameters.Get("pw")}
	h.apply(text, "replace mapped, replace note", kept, flag("other", "y"))
	h.apply(text, "update note", kept, flag("other", "y"), flag("word", "b"))
	h.apply(text, "replace mime, replace script", kept, flag("other", "z"), flag("word", "b"))
	read, err := h.Outputs(h.Context(), runtime.OutputsRequest{Stack: h.name})
	if id := read.Outputs.Get("id"); err != nil || !id.IsSecret() || !strings.Contains(id.Text(), "canary-52 z") {
		h.Errorf("the output is %q, secret: %t (%v)", id.Text(), id.IsSecret(), err)
	}
}

func wipedRule(h history) {
	const text = `
parameters: {port: {type: number}}
resources:
  group: {type: OS::Neutron::SecurityGroup, properties: {rules: [{protocol: tcp, port_range_min: {get_param: port}, port_range_max: {get_param: port}}]}}
  ssh: {type: OS::Neutron::SecurityGroupRule, properties: {security_group: {get_resource: group}, protocol: tcp, port_range_min: 22, port_range_max: 22}}
outputs: {id: {value: {get_resource: ssh}}}`
	h.apply(text, "create group, create ssh", flag("port", "80"))
	h.get(cloud.Network, "security-group-rules", output(h.apply(text, "update group, replace ssh", flag("port", "81"))))
}

func nameAndID(h history) {
	const text = `
parameters: {net: {type: string}, image: {type: string}}
resources:
  fip: {type: OS::Neutron::FloatingIP, properties: {floating_network: {get_param: net}}}
  disk: {type: OS::Cinder::Volume, properties: {size: 1, image: {get_param: image}}}`
	id := func(kind cloud.Kind, collection, name string) string {
		found, err := h.cloud.Service(kind).Named(h.Context(), "/"+collection, collection, name)
		h.must(err)
		return found[0].Get("id").Text()
	}
	h.apply(text, "create disk, create fip", flag("net", "public"), flag("image", "cirros"))
	h.apply(text, "", flag("net", id(cloud.Network, "networks", "public")), flag("image", "cirros"))
	h.fails(h.request(text, flag("net", "public"), flag("image", id(cloud.Image, "images", "cirros"))), "impossible-update")
}

func latePolicy(h history) {
	const group = `
resources: {g: {type: OS::Heat::ResourceGroup, properties: {resource_def: {type: disk.yaml}}}}
outputs: {id: {value: {get_attr: [g, resource.0.id]}}}
-- disk.yaml --
outputs: {id: {value: {get_resource: data}}}
resources: {data: {type: OS::Cinder::Volume, `
	first := output(h.apply(group+"properties: {size: 1}}}", "create g/0/data"))
	h.fails(h.request(group+"properties: {size: 1, availability_zone: nova}}}"), "data-loss")
	second := output(h.apply(group+"deletion_policy: Retain, properties: {size: 1, availability_zone: nova}}}", "replace g/0/data retained"))
	h.discard(cloud.BlockStorage, "volumes", first)
	h.apply("", "delete g/0/data retained")
	h.discard(cloud.BlockStorage, "volumes", second)
}

func renamedLink(h history) {
	const text = `
resources:
  router: {type: OS::Neutron::Router}
  %s: {type: OS::Neutron::RouterGateway, properties: {router_id: {get_resource: router}, network: public}}
outputs: {id: {value: {get_resource: router}}}`
	h.apply(fmt.Sprintf(text, "a"), "create a, create router")
	router := output(h.apply(fmt.Sprintf(text, "b"), "delete a retained, create b"))
	if h.get(cloud.Network, "routers", router).Get("external_gateway_info").Len() == 0 {
		h.Error("the router has lost its gateway")
	}
}

func sameContainer(h history) {
	const text = "resources: {%s: {type: OS::Swift::Container, properties: {name: {get_param: name}, PurgeOnDelete: true, X-Container-Read: %q}}}\n" +
		"parameters: {name: {type: string, hidden: true, default: canary-box}}"
	h.apply(fmt.Sprintf(text, "a", "x"), "create a")
	swift := h.cloud.Service(cloud.ObjectStore)
	_, err := swift.Do(h.Context(), cloud.Request{Method: http.MethodPut, Path: "/canary-box/backup", Data: []byte("{}"), Raw: true})
	h.must(err)
	h.apply(fmt.Sprintf(text, "a", "y"), "replace a")
	h.apply(fmt.Sprintf(text, "b", "y"), "delete a retained, create b")
	_, err = swift.Do(h.Context(), cloud.Request{Method: http.MethodGet, Path: "/canary-box/backup", Raw: true})
	h.must(err)
	if status, err := h.Status(h.Context(), runtime.StatusRequest{Stack: h.name}); err != nil || status.Stacks[0].Resources[0].ID != ir.Mask {
		h.Errorf("the status is %v (%v)", status, err)
	}
	h.name += "-2"
	h.fails(h.request(fmt.Sprintf(text, "a", "x")), "name-in-use")
}

func retainedKey(h history) {
	const publicKey = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAABAgMEBQYHCAkKCwwNDg8QERITFBUWFxgZGhscHR4f"
	const text = "resources: {%s: {type: OS::Nova::KeyPair, deletion_policy: Retain, properties: {name: %s, public_key: " + publicKey + "}}}"
	h.apply(fmt.Sprintf(text, "key", "first"), "create key")
	h.fails(h.request(fmt.Sprintf(text, "key", "second")), "impossible-update")
	h.apply(fmt.Sprintf(text, "next", "second"), "delete key retained, create next")
	result, err := h.Destroy(h.Context(), runtime.DestroyRequest{Stack: h.name})
	if summary(result) != "delete next retained" || err != nil {
		h.Errorf("the destroy made %q (%v)", summary(result), err)
	}
	h.apply("", "") // at once, while Heat may still hold the name
	h.discard(cloud.Compute, "os-keypairs", "first")
	h.discard(cloud.Compute, "os-keypairs", "second")
}

func refusedDelete(h history) {
	const text = "resources: {data: {type: OS::Cinder::Volume, properties: {size: 1}}}\noutputs: {id: {value: {get_resource: data}}}"
	volume := output(h.apply(text, "create data"))
	defer h.snapshot(volume)()
	h.fails(h.request(""), "resource-failed")
	if again := output(h.apply(text, "")); again != volume {
		h.Errorf("the volume was %s, and is %s", volume, again)
	}
}

// snapshot has Cinder refuse to delete a volume, until the result is called.
func (h history) snapshot(volume string) (remove func()) {
	cinder := h.cloud.Service(cloud.BlockStorage)
	made, err := cinder.Post(h.Context(), "/snapshots", cloudtest.JSON(h.T, `{"snapshot": {"volume_id": "`+volume+`"}}`))
	h.must(err)
	return func() {
		path := cloud.Path("snapshots", made.Get("snapshot", "id").Text())
		h.must(cinder.Delete(h.Context(), path))
		h.must(cloud.Poll(h.Context(), func() (bool, error) {
			left, err := cinder.Show(h.Context(), path, "snapshot")
			return left.IsNull(), err
		}))
	}
}

func TestReplaceOnRequest(t *testing.T) {
	histories(t, map[string]func(history){"nested": func(h history) {
		const text = `
resources:
  g: {type: OS::Heat::ResourceGroup, properties: {count: 2, resource_def: {type: n.yaml}}}
  top: {type: OS::Heat::RandomString}
-- n.yaml --
resources: {r: {type: OS::Heat::RandomString}, v: {type: OS::Heat::Value, properties: {value: a}}}`
		r := h.request(text)
		h.run(r)
		for range 2 {
			r.Replace = []ir.Address{"g/*/r", "top"}
			if got := summary(h.run(r)); got != "replace g/0/r, replace g/1/r, replace top" {
				h.Errorf("the run made %q", got)
			}
			h.apply(text, "")
		}
	}})
}
