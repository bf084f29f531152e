package engine_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/ir/catalog"
	"github.com/hotc-project/hotc/runtime"
	"github.com/hotc-project/hotc/runtime/provider"
)

func volume(name, properties string, more ...string) string {
	return fmt.Sprintf("%s: {type: VOLUME, properties: {size: 1, %s}, %s}", name, properties, strings.Join(more, ", "))
}

func want[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

// refused expects an apply to fail with one error, of this rule.
func (c *cloud) refused(t *testing.T, request runtime.ApplyRequest, rule string) (runtime.Result, ir.Diagnostic) {
	t.Helper()
	c.log = nil
	result, err := c.backend().Apply(t.Context(), request)
	if !errors.Is(err, runtime.ErrFailed) || len(result.Diagnostics) != 1 || result.Diagnostics[0].Rule != rule {
		t.Fatalf("got %v and %v, want one %s", err, result.Diagnostics, rule)
	}
	return result, result.Diagnostics[0]
}

func TestUpdates(t *testing.T) {
	const user = "b: {type: VOLUME, properties: {size: 1, metadata: {a: {get_resource: a}}}}"
	vm := func(more string) string { return "a: {type: OS::Nova::Server, properties: {image: i, " + more + "}}" }
	for name, test := range map[string]struct {
		before, after []string
		calls         string
	}{
		"create, switch, delete": {[]string{volume("a", ""), user}, []string{volume("a", "availability_zone: z"), user}, "create a, update b, delete a"},
		"reverse order":          {[]string{volume("a", ""), volume("b", "", "depends_on: a")}, []string{volume("c", "")}, "create c, delete b, delete a"},
		"another type":           {[]string{volume("a", "")}, []string{"a: {type: OS::Neutron::Net}"}, "create a, delete a"},
		"to a placeholder":       {[]string{volume("a", "")}, []string{"a: {type: OS::Heat::None}"}, "delete a"},
		"retain":                 {[]string{volume("a", "", "deletion_policy: Retain")}, []string{volume("b", "")}, "create b"},
		"snapshot":               {[]string{volume("a", "", "deletion_policy: Snapshot")}, []string{volume("b", "")}, "create b, snapshot a, delete a"},
		"only settings":          {[]string{volume("a", "")}, []string{volume("a", "", "deletion_policy: Retain")}, ""},
		"metadata section":       {[]string{volume("a", "")}, []string{volume("a", "", "metadata: {x: 1}")}, "update a"},
		"resize":                 {[]string{vm("flavor: s")}, []string{vm("flavor: l")}, "update a"},
		"replace by policy":      {[]string{vm("flavor: s")}, []string{vm("flavor: l, flavor_update_policy: REPLACE")}, "create a, delete a"},
		"hand a port over":       {[]string{vm("flavor: s, networks: [{port: p}]")}, []string{vm("flavor: s, networks: [{port: p}], key_name: k")}, "prepare a, create a, delete a"},
	} {
		t.Run(name, func(t *testing.T) {
			c := newCloud()
			c.apply(t, resources(t, test.before...))
			_, calls := c.apply(t, resources(t, test.after...))
			want(t, "calls", calls, test.calls)
		})
	}
}

func TestFailedReplacementCanBeUndone(t *testing.T) {
	c := newCloud()
	c.apply(t, resources(t, volume("a", "")))
	id := c.find("a")
	result, fault := c.refused(t, resources(t, volume("a", "availability_zone: z, description: bad")), "resource-failed")
	want(t, "message", fault.Message, `cannot replace "a": 400: "bad" is refused (request req-1)`)
	want(t, "place", fault.Span.Text(), "bad")
	want(t, "left", len(result.Left), 2)
	_, calls := c.apply(t, resources(t, volume("a", "")))
	want(t, "calls", calls, "")
	want(t, "id", c.find("a"), id)
}

func TestGoneAndDrift(t *testing.T) {
	c, request := newCloud(), resources(t, volume("a", ""), volume("b", "description: mine, metadata: {a: {get_resource: a}}"))
	c.apply(t, request)
	delete(c.objects, c.find("a"))
	b := c.objects[c.find("b")]
	b.properties = b.properties.With("description", ir.String("edited"))
	status, err := c.backend().Status(t.Context(), runtime.StatusRequest{Stack: "s", Check: true})
	if r := status.Stacks[0].Resources; err != nil || !r[0].Gone || r[1].Gone || !slices.Equal(r[1].Drift, []string{"description"}) {
		t.Errorf("status is %+v (%v)", r, err)
	}
	_, calls := c.apply(t, request)
	want(t, "calls", calls, "create a, update b")
	c.converged(t, request)
}

func TestExternalID(t *testing.T) {
	c := newCloud()
	c.objects["id-theirs"] = &object{address: "theirs"}
	external := func(id string) runtime.ApplyRequest {
		return resources(t, "a: {type: VOLUME, external_id: "+id+"}", volume("b", "metadata: {a: {get_resource: a}}"))
	}
	c.refused(t, external("id-wrong"), "resource-failed")
	_, calls := c.apply(t, external("id-theirs"))
	want(t, "calls", calls, "create b")
	c.refused(t, external("id-other"), "immutable")
	c.apply(t, resources(t, "n: {type: OS::Heat::None}"))
	want(t, "left", c.contents(), "theirs null")
}

func TestRefusals(t *testing.T) {
	c := newCloud()
	c.refused(t, resources(t, "a: {type: OS::Octavia::LoadBalancer, properties: {vip_subnet: s}}"), "unsupported")
	c.refused(t, resources(t, volume("a", "", "depends_on: b"), volume("b", "", "depends_on: a")), "cycle")
	restricted := func(properties string) runtime.ApplyRequest {
		return files{"main.yaml": "resources:\n  " + volume("a", properties), "env.yaml": "resource_registry: {resources: {a: {restricted_actions: replace}}}"}.request(t)
	}
	c.apply(t, restricted(""))
	c.apply(t, restricted("description: fine"))
	c.refused(t, restricted("availability_zone: z"), "restricted-action")
	want(t, "calls", len(c.log), 0)

	immutable := func(size string) runtime.ApplyRequest {
		return files{
			"main.yaml": "resources: {n: {type: n.yaml, properties: {size: " + size + "}}}",
			"n.yaml":    "parameters: {size: {type: number, immutable: true}}",
		}.request(t)
	}
	trunk := func(port string) runtime.ApplyRequest {
		return resources(t, "a: {type: OS::Neutron::Trunk, properties: {port: "+port+"}}")
	}
	c.apply(t, trunk("one"))
	c.refused(t, trunk("two"), "immutable")
	c.apply(t, immutable("1"))
	c.refused(t, immutable("2"), "immutable")

	for _, name := range []string{"", "..", "../x", "a/b", "1a", "é", strings.Repeat("a", 256)} {
		if _, err := c.backend().Apply(t.Context(), runtime.ApplyRequest{Stack: name}); err == nil || !strings.Contains(err.Error(), "cannot name a stack") {
			t.Errorf("stack %q: %v", name, err)
		}
	}
}

func TestHooks(t *testing.T) {
	c := newCloud()
	hooked := func(main string) runtime.ApplyRequest {
		return files{
			"main.yaml": "resources:\n  " + main,
			"env.yaml":  "resource_registry: {resources: {a: {hooks: [pre-create, post-create, pre-update, post-update, pre-delete, post-delete]}}}",
		}.request(t)
	}
	after := "\n  " + volume("b", "", "depends_on: a")
	for _, test := range []struct{ action, main, rest string }{
		{"create", volume("a", "") + after, "create b"},
		{"update", volume("a", "description: new") + after, ""},
		{"delete", volume("b", ""), ""},
	} {
		request := hooked(test.main)
		if preview, _ := c.backend().Preview(t.Context(), request); len(preview.Hooks) != 2 {
			t.Errorf("the preview has the hooks %v", preview.Hooks)
		}
		for _, hook := range []struct{ name, calls string }{{"pre-", ""}, {"post-", test.action + " a"}} {
			result, _ := c.refused(t, request, "hook")
			want(t, "hook", result.Hooks[0], runtime.Hook{Address: "a", Name: hook.name + test.action})
			want(t, "calls", strings.Join(c.log, ", "), hook.calls)
			request.Clear = nil
			c.refused(t, request, "hook") // it stays until it is cleared
			request.Clear = result.Hooks
		}
		_, calls := c.apply(t, request)
		want(t, "calls", calls, test.rest)
	}
}

func TestUnknownsHideNothing(t *testing.T) {
	stack := func(n string) runtime.ApplyRequest {
		return files{
			"main.yaml": "resources:\n  " + volume("a", "description: '"+n+"'") + `
  group: {type: OS::Heat::ResourceGroup, properties: {count: {get_attr: [a, display_description]}, resource_def: {type: VOLUME, properties: {size: 1}}}}
  nested: {type: n.yaml, properties: {n: {get_attr: [a, display_description]}}}`,
			"n.yaml": "parameters: {n: {type: string}}\nresources:\n  " + volume("x", "", "condition: {equals: [{get_param: n}, '2']}"),
		}.request(t)
	}
	c := newCloud()
	preview, _ := c.backend().Preview(t.Context(), stack("2"))
	want(t, "first preview", actions(preview), "create a, create group, create nested/x")
	c.apply(t, stack("2"))
	request := stack("1")
	request.Forbid = []runtime.Action{runtime.Delete}
	result, err := c.backend().Apply(t.Context(), request)
	want(t, "error", err, runtime.ErrFailed)
	want(t, "possible deletions", len(result.Diagnostics), 3)
	result, _ = c.apply(t, stack("1"))
	want(t, "changes", actions(result), "update a, delete group/1, delete nested/x")
}

func TestGroups(t *testing.T) {
	group := func(count int, zone, more, policy string) runtime.ApplyRequest {
		return resources(t, fmt.Sprintf(`g: {type: OS::Heat::ResourceGroup, update_policy: {%s},
    properties: {count: %d, resource_def: {type: VOLUME, properties: {size: 1, availability_zone: %s}}, %s}}`, policy, count, zone, more))
	}
	synctest.Test(t, func(t *testing.T) {
		c, start := newCloud(), time.Now()
		c.apply(t, group(5, "a", "", "batch_create: {max_batch_size: 2, pause_time: 60}"))
		want(t, "pauses", time.Since(start), 2*time.Minute)
		_, calls := c.apply(t, group(2, "a", "removal_policies: [{resource_list: ["+c.find("g/0")+", 7]}]", ""))
		want(t, "deleted", len(strings.Split(calls, ",")), 3)
		want(t, "first member", c.find("g/0"), "")
		_, calls = c.apply(t, group(3, "b", "", "rolling_update: {max_batch_size: 1, min_in_service: 2}"))
		want(t, "calls", calls, "create g/3, create g/2, delete g/2, create g/1, delete g/1")
	})
}

// rolling gives a group of two whose members are updated in place.
func rolling(t tester, version string, inService int) runtime.ApplyRequest {
	return files{
		"main.yaml": fmt.Sprintf(`
resources:
  g:
    type: OS::Heat::ResourceGroup
    update_policy: {rolling_update: {min_in_service: %d}}
    properties: {count: 2, resource_def: {type: member.yaml, properties: {text: "%s-%%index%%"}}}
outputs:
  texts: {value: {get_attr: [g, text]}}
`, inService, version),
		"member.yaml": `
parameters: {text: {type: string}}
resources:
  v: {type: VOLUME, properties: {size: 1, description: {get_param: text}}}
outputs:
  text: {value: {get_attr: [v, display_description]}}
`,
	}.request(t)
}

func TestTemporaryMembersKeepAGroupInService(t *testing.T) {
	c := newCloud()
	c.apply(t, rolling(t, "a", 2))
	request := rolling(t, "b", 2)
	request.Forbid = []runtime.Action{runtime.Create}
	c.barred(t, request, "forbidden-change")
	request.Forbid = []runtime.Action{runtime.Delete}
	result, calls := c.apply(t, request)
	want(t, "calls", calls, "create g/2/v, update g/1/v, update g/0/v, delete g/2/v")
	want(t, "changes", actions(result), "update g/0/v, update g/1/v")
	want(t, "outputs", result.Outputs.Get("texts").PythonJSON(), `["b-0", "b-1"]`)
	_, calls = c.apply(t, rolling(t, "c", 1))
	want(t, "with one to spare", calls, "update g/1/v, update g/0/v")

	before := rolling(t, "a", 2)
	for call := 1; cut(t, killAfter, call, [3]*runtime.ApplyRequest{&before, &request, &request}); {
		call++
	}
}

func TestStopAndResume(t *testing.T) {
	for _, rule := range []string{"timeout", "interrupted"} {
		synctest.Test(t, func(t *testing.T) {
			c, request := newCloud(), resources(t, volume("a", ""), volume("b", "", "depends_on: a"))
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			c.during = func(ctx context.Context, r *provider.Resource) error {
				if _, err := c.backend().Apply(ctx, request); !strings.Contains(fmt.Sprint(err), "is locked by") {
					t.Errorf("a second run got %v", err)
				}
				return r.Wait(ctx, "a signal", func(ctx context.Context) error { <-ctx.Done(); return ctx.Err() })
			}
			stopped := request
			if stopped.Timeout = time.Hour; rule == "interrupted" {
				time.AfterFunc(time.Minute, cancel)
			}
			result, _ := c.backend().Apply(ctx, stopped)
			if d := result.Diagnostics; len(d) != 1 || d[0].Rule != rule || !strings.Contains(d[0].Message, `"a" was waiting for a signal`) {
				t.Errorf("diagnostics are %v", d)
			}
			c.during = nil
			_, calls := c.apply(t, request)
			want(t, "calls", calls, "create b")
		})
	}
}

func TestFailureEndsWaitsForOthers(t *testing.T) {
	c := newCloud()
	c.during = func(ctx context.Context, r *provider.Resource) error {
		return r.Wait(ctx, "a signal", func(ctx context.Context) error { <-ctx.Done(); return ctx.Err() })
	}
	c.refused(t, resources(t, volume("a", ""), volume("b", "description: bad")), "resource-failed")
}

func TestParallelismAndTurns(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := newCloud()
		var working, most, edits atomic.Int64
		c.during = func(ctx context.Context, r *provider.Resource) error {
			most.Store(max(most.Load(), working.Add(1)))
			time.Sleep(time.Second)
			working.Add(-1)
			if r.Address == "a" {
				return nil
			}
			return ctx.Value(stackKey{}).(provider.Stack).Edit(ctx, "id-1", func(a *provider.Resource) error {
				count := a.Data.Get("count").Int() + 1
				edits.Store(count)
				a.Data = a.Data.With("count", ir.Int(count))
				return a.Wait(ctx, "", func(context.Context) error { time.Sleep(time.Minute); return nil })
			})
		}
		request := resources(t, volume("a", ""), "g: {type: OS::Heat::ResourceGroup, depends_on: a, properties: {count: 20, resource_def: {type: VOLUME, properties: {size: 1}}}}")
		request.Parallelism = 3
		c.apply(t, request)
		want(t, "calls at once", most.Load(), 3)
		want(t, "edits", edits.Load(), 20)
	})
}

func TestTransportsArePinned(t *testing.T) {
	c, request := newCloud(), resources(t, "a: {type: OS::Nova::Server, properties: {image: i, flavor: f}}")
	c.config.ConfigTransport = "POLL_TEMP_URL"
	c.apply(t, request)
	want(t, "transport", c.objects["id-1"].properties.Get("software_config_transport").Text(), "POLL_TEMP_URL")
	c.config.ConfigTransport = ""
	request.Target = &catalog.Target{Defaults: catalog.Defaults{SoftwareConfigTransport: "POLL_SERVER_HEAT", UserDataFormat: "RAW"}}
	_, calls := c.apply(t, request)
	want(t, "calls", calls, "")
}

func TestCanary(t *testing.T) {
	const canary = "c4n4ry-s3cr3t"
	c := newCloud()
	var shown strings.Builder
	for _, test := range []struct{ key, secret string }{{"", canary}, {"a key that is long enough", "bad " + canary}} {
		c.config.Key = test.key
		request := files{
			"main.yaml": "parameters: {secret: {type: string, hidden: true}}\noutputs: {echo: {value: {get_attr: [a, display_description]}}}\nresources:\n  " +
				volume("a", "description: {get_param: secret}"),
			"env.yaml": "parameters: {secret: " + test.secret + "}",
		}.request(t)
		request.Progress = func(e runtime.Event) { fmt.Fprintln(&shown, e) }
		result, err := c.backend().Apply(t.Context(), request)
		status, _ := c.backend().Status(t.Context(), runtime.StatusRequest{Stack: "s"})
		fmt.Fprintln(&shown, result, status, err)
		want(t, "plain secrets", result.PlainSecrets, test.key == "")
	}
	if !strings.Contains(shown.String(), "400: \"******\" is refused") || strings.Contains(shown.String(), canary) {
		t.Errorf("shown:\n%s", &shown)
	}
	for name, data := range c.store.Objects() {
		want(t, "the secret is in "+name, bytes.Contains(data, []byte(canary)), false)
	}
}

func TestFaultsOfNestedOutputs(t *testing.T) {
	c := newCloud()
	c.apply(t, files{
		"main.yaml": `
resources: {n: {type: n.yaml}}
outputs:
  bad: {value: {get_attr: [n, bad]}}
  empty: {value: {get_attr: [n, empty]}}
  nowhere: {value: {get_attr: [n, map, missing]}}
  chosen: {value: {if: [true, null, 1]}}
  left out: {value: 1, condition: false}`,
		"n.yaml": `
resources: {item: {type: OS::Heat::TestResource}}
outputs:
  bad: {value: {str_split: [",", {get_attr: [item, output]}, 5]}}
  empty: {value: null}
  map: {value: {}}`,
	}.request(t))
	result, err := c.backend().Outputs(t.Context(), runtime.OutputsRequest{Stack: "s"})
	if err != nil || len(result.Faults) != 1 || result.Faults["bad"] == "" {
		t.Errorf("faults are %v (%v)", result.Faults, err)
	}
}

func TestDamagedStateIsLeftAlone(t *testing.T) {
	c, request := newCloud(), resources(t, volume("a", ""))
	if err := c.store.Put(t.Context(), "s", "state.json", []byte(`{"format_v`)); err != nil {
		t.Fatal(err)
	}
	_, applyErr := c.backend().Apply(t.Context(), request)
	_, destroyErr := c.backend().Destroy(t.Context(), runtime.DestroyRequest{Stack: "s"})
	want(t, "errors", strings.Count(fmt.Sprint(applyErr, destroyErr), "s/state.json: it is damaged"), 2)
	want(t, "store", fmt.Sprintf("%s", c.store.Objects()), `map[s/state.json:{"format_v]`)
}
