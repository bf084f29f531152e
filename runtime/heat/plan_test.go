package heat

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime"
	"github.com/hotc-project/hotc/runtime/internal/cloud/cloudtest"
)

const imageID = "0b6f3c1e-5d0a-4c57-9a51-7c1f0f1f2a10"

// accept has the stand-in complete every update, and returns the changing requests with their bodies.
func accept(s *cloudtest.Server) (sent func() []string) {
	var mu sync.Mutex
	var requests []string
	for _, method := range []string{"PUT", "PATCH"} {
		s.HandleFunc(method+" /v1/stacks/", func(w http.ResponseWriter, r *http.Request) {
			mu.Lock()
			defer mu.Unlock()
			requests = append(requests, r.Method+" "+r.URL.Path+" "+cloudtest.Body(r).PythonJSON())
			cloudtest.Write(w, http.StatusAccepted, "")
		})
	}
	sent = func() []string {
		mu.Lock()
		defer mu.Unlock()
		return requests
	}
	s.HandleFunc("GET /v1/stacks/s/1", func(w http.ResponseWriter, _ *http.Request) {
		cloudtest.Write(w, http.StatusOK, fmt.Sprintf(`{"stack": {"stack_status": "UPDATE_COMPLETE", "updated_time": "2030-01-01T00:00:%02dZ"}}`, len(sent())))
	})
	return sent
}

func TestHeatIsHeldToThePlan(t *testing.T) {
	for name, c := range planCases {
		t.Run(name, func(t *testing.T) {
			s, b := c.serve(t)
			s.Reply("GET /image/v2/images", http.StatusOK, `{"images": [{"name": "cirros", "id": "`+imageID+`"}]}`)
			sent, r := accept(s), request(t, c.text)
			preview, err := b.Preview(s.Context(), r)
			if got := summary(preview); got != c.changes || (err != nil) != (c.sent == nil) || c.rule != "" && finding(preview, c.rule) == "" {
				t.Errorf("the preview is %q, want %q (%v: %v)", got, c.changes, err, preview.Diagnostics)
			}
			result, err := b.Apply(s.Context(), r)
			if (err != nil) != (c.sent == nil) || result.Site.Backend != "heat" || !slices.EqualFunc(sent(), c.sent, func(got, want string) bool {
				words := strings.SplitAfterN(want, " ", 3)
				return strings.HasPrefix(got, words[0]+words[1]) && strings.Contains(got, words[2])
			}) {
				t.Errorf("the apply gave %v after %q, want %q", err, sent(), c.sent)
			}
		})
	}
}

func TestAPortOnASharedNetworkIsReplacedWithAWarning(t *testing.T) {
	for owner, warned := range map[string]bool{"p1": false, "provider": true} {
		s, b := held{resources: []made{{address: "p", kind: "OS::Neutron::Port", properties: `{"network": "one"}`}}}.serve(t)
		s.Reply("GET /network/v2.0/ports/p-id", http.StatusOK, `{"port": {"network_id": "n1"}}`)
		s.Reply("GET /network/v2.0/networks/n1", http.StatusOK, `{"network": {"project_id": "`+owner+`"}}`)
		result, err := b.Preview(s.Context(), request(t, "resources: {p: {type: OS::Neutron::Port, properties: {network: other}}}"))
		if err != nil || summary(result) != "replace p" || strings.Contains(finding(result, ruleWarning), "network's owner") != warned {
			t.Errorf("on a network of %s: %s, with %v (%v)", owner, summary(result), result.Diagnostics, err)
		}
	}
}

func TestAPolicySeesTheAttributesOfWhatStays(t *testing.T) {
	s, b := held{resources: []made{{address: "v", kind: volume, properties: `{"size": 1}`, attributes: `{"availability_zone": "east"}`}}}.serve(t)
	sent, r := accept(s), request(t, `
resources:
  v: {type: OS::Cinder::Volume, properties: {size: 1}}
  w: {type: OS::Cinder::Volume, properties: {size: 1, availability_zone: {get_attr: [v, availability_zone]}}}`)
	r.Admit = func(n *ir.Node) []ir.Diagnostic {
		if n.Properties.Get("availability_zone").Text() == "east" {
			return []ir.Diagnostic{ir.Errorf("not-east", n.Resource.NameSpan, "use another zone")}
		}
		return nil
	}
	if result, err := b.Apply(s.Context(), r); err == nil || finding(result, "not-east") == "" || len(sent()) > 0 {
		t.Errorf("the apply gave %v (%v) after %q", result.Diagnostics, err, sent())
	}
}

func TestAReplacedNestedStackIsStillSeen(t *testing.T) {
	const (
		nested = "resources: {n: {type: n.yaml}}\n-- n.yaml --\nresources: {v: {type: OS::Cinder::Volume, properties: {size: 1}}}"
		plain  = "resources: {n: {type: OS::Heat::RandomString}}"
	)
	for _, c := range []struct{ old, successor, text, want string }{
		{"CREATE_COMPLETE", "CREATE_FAILED", nested, ""},
		{"CREATE_COMPLETE", "CREATE_FAILED", plain, "create n, delete n/v erases"},
		{"DELETE_FAILED", "CREATE_COMPLETE", plain, "delete n/v erases"},
		{"DELETE_FAILED", "CREATE_COMPLETE", nested, "delete n, replace n/v erases"},
		{"CREATE_COMPLETE", "CREATE_COMPLETE", nested, "delete n, replace n/v erases"},
	} {
		inside := made{address: "n/v", kind: volume, properties: `{"size": 1}`, unlisted: true}
		old := made{address: "n", kind: "n.yaml", template: "{}", properties: "{}", unlisted: true}
		later := old
		later.status, later.template = c.old, ""
		s, b := held{status: "UPDATE_FAILED", resources: []made{old, inside, later, {address: "n", id: "new", kind: random, properties: "{}", status: c.successor}}}.serve(t)
		s.Reply("GET /v1/stacks/n/n-id/resources", http.StatusOK, `{"resources": [{"resource_name": "v", "resource_type": "`+volume+`", "physical_resource_id": "v-id", `+
			`"resource_status": "CREATE_COMPLETE", "links": [{"rel": "stack", "href": "/v1/stacks/n/n-id"}]}]}`)
		if preview, err := b.Preview(s.Context(), request(t, c.text)); summary(preview) != c.want {
			t.Errorf("with %s and %s the preview is %q, want %q (%v: %v)", c.old, c.successor, summary(preview), c.want, err, preview.Diagnostics)
		}
	}
}

func TestAStackInAPropertyIsPlanned(t *testing.T) {
	const child = "\n-- child.yaml --\nparameters: {zone: {type: string}, name: {type: string}}\n" +
		"resources: {v: {type: OS::Cinder::Volume, properties: {size: 1, name: {get_param: name}, availability_zone: {get_param: zone}}}}"
	for given, want := range map[string]string{
		"template: {get_file: child.yaml}, parameters: {zone: a, name: b}": "update app/v",
		"template: {get_file: child.yaml}, parameters: {zone: b, name: a}": "replace app/v erases",
		"template: 'heat_template_version: rocky'":                         "update app, replace? app/v erases",
	} {
		s, b := canned(t, [3]string{"app", "OS::Heat::Stack", `{"template": "old"}`})
		outer, entry := s.ServeMux, `{"id": "e", "resource_name": "v", "resource_type": "OS::Cinder::Volume", "physical_resource_id": "v-id", "resource_status": "CREATE_COMPLETE", `+
			`"links": [{"rel": "stack", "href": "/v1/stacks/inner/app-id"}]}`
		s.ServeMux = http.NewServeMux()
		s.Handle("/", outer)
		for path, body := range map[string]string{
			"":                        `{"stacks": [{"id": "1", "stack_name": "s", "stack_status": "CREATE_COMPLETE"}, {"id": "app-id", "stack_name": "inner"}]}`,
			"/inner/app-id/resources": `{"resources": [` + entry + `]}`, "/inner/app-id/events": `{"events": [` + entry + `]}`, "/inner/app-id/template": `{}`,
			"/inner/app-id/resources/v/events/e": `{"event": {"resource_properties": {"size": 1, "name": "a", "availability_zone": "a"}}}`,
		} {
			s.Reply("GET /v1/stacks"+path, http.StatusOK, body)
		}
		preview, err := b.Preview(s.Context(), request(t, "resources: {app: {type: OS::Heat::Stack, properties: {"+given+"}}}"+child))
		if got := summary(preview); got != want || (finding(preview, "data-loss") != "") != strings.Contains(want, "erases") {
			t.Errorf("with %s the preview is %q, want %q (%v: %v)", given, got, want, err, preview.Diagnostics)
		}
	}
}

func TestAHiddenValueIsKeptInHeat(t *testing.T) {
	const text = "parameters: {pw: {type: string, hidden: true}, old: {type: string, default: x}}\n" +
		"resources: {c: {type: OS::Heat::SoftwareConfig, properties: {config: {get_param: pw}}}}"
	h := held{
		template: `{"heat_template_version": "2021-04-16", "parameters": {"pw": {"type": "string", "hidden": true}}, "resources": {"c": {"properties": {"config": {"get_param": "pw"}}}}}`,
		note:     `"stack": "s", "flags": ["pw"],`, parameters: `"pw": "******", "old": "y"`,
		registry:  `"My::*": "OS::*", "resources": {"c": {"hooks": "pre-update"}}`,
		resources: []made{{address: "c", kind: config, properties: `{"config": "canary"}`}},
	}
	s, b := h.serve(t)
	status, err := b.Status(s.Context(), runtime.StatusRequest{Stack: "s"})
	pw := status.Stacks[0].Parameters.Get("pw")
	if err != nil || status.Stacks[0].Parameters.Len() != 1 || pw.IsKnown() || !pw.IsSecret() {
		t.Fatalf("the status is %v (%v)", status, err)
	}
	sent, r := accept(s), request(t, text, &ir.Binding{Name: "pw", Value: pw})
	if preview, err := b.Preview(s.Context(), r); err != nil || summary(preview) != "" {
		t.Errorf("the preview is %q (%v)", summary(preview), err)
	}
	_, err = b.Apply(s.Context(), r)
	for _, want := range []string{"PATCH ", `"clear_parameters": ["old"]`, `"resource_registry": {"My::*": null, "resources": {"c": {"hooks": null}}}`, `"flags": ["pw"]`} {
		if err != nil || !strings.Contains(sent()[0], want) {
			t.Fatalf("no %s in %q (%v)", want, sent(), err)
		}
	}
	for status, want := range map[string]string{"UPDATE_COMPLETE": "", "UPDATE_FAILED": "replace? c"} {
		later := h
		later.status = status
		s, b = later.serve(t)
		described := request(t, strings.Replace(text, "hidden: true", "hidden: true, description: new", 1), &ir.Binding{Name: "pw", Value: pw})
		if preview, err := b.Preview(s.Context(), described); err != nil || summary(preview) != want {
			t.Errorf("after %s the preview is %q, want %q (%v)", status, summary(preview), want, err)
		}
	}
	h.defaults = `"old": "z",`
	s, b = h.serve(t)
	if preview, _ := b.Preview(s.Context(), r); !strings.Contains(finding(preview, "impossible-update"), `"old"`) {
		t.Errorf("a default would linger, and the findings are %v", preview.Diagnostics)
	}
}

func TestAStackThatChangesDuringTheQuestionIsLeftAlone(t *testing.T) {
	s, b := canned(t)
	sent, r := accept(s), request(t, "")
	r.Confirm = func(runtime.Result) bool {
		s.ServeMux = http.NewServeMux()
		s.Reply("GET /v1/stacks", http.StatusOK, `{"stacks": [{"id": "1", "stack_name": "s", "updated_time": "2030-01-01T00:00:00Z"}]}`)
		return true
	}
	if _, err := b.Apply(s.Context(), r); err == nil || !strings.Contains(err.Error(), "has changed") || len(sent()) > 0 {
		t.Errorf("apply gave %v after %q", err, sent())
	}
}

func TestHeatIsGivenTheRunsLimit(t *testing.T) {
	for limit, minutes := range map[time.Duration]string{time.Minute: "60", time.Hour: "60", 90 * time.Minute: "90", 0: "525600"} {
		s, b := canned(t)
		sent, r := accept(s), request(t, "")
		r.Timeout = limit
		if _, err := b.Apply(s.Context(), r); err != nil || !strings.Contains(sent()[0], `"timeout_mins": `+minutes) {
			t.Errorf("for %v the request is %q (%v)", limit, sent(), err)
		}
	}
}

func TestACreateWaitsForTheNameOfADeletedStack(t *testing.T) {
	s, b := canned(t)
	stack, replies := s.ServeMux, []int{http.StatusConflict, http.StatusConflict, http.StatusCreated}
	accept(s)
	s.ServeMux = http.NewServeMux()
	s.Handle("/", stack)
	s.Reply("GET /v1/stacks", http.StatusOK, `{"stacks": [{"id": "0", "stack_name": "s", "stack_status": "DELETE_COMPLETE"}]}`)
	s.HandleFunc("POST /v1/stacks", func(w http.ResponseWriter, _ *http.Request) {
		cloudtest.Write(w, replies[0], `{"stack": {"id": "1"}}`)
		replies = replies[1:]
	})
	if _, err := b.Apply(s.Context(), request(t, "")); err != nil || len(replies) > 0 {
		t.Errorf("apply gave %v with %v to come", err, replies)
	}
}

func TestADestroyTellsWhatItOnlyLetsGo(t *testing.T) {
	s, b := held{
		template:  holding(`"v": {"deletion_policy": "Retain"}, "x": {"external_id": "x-id"}`),
		resources: []made{{address: "v", kind: volume}, {address: "w", kind: volume}, {address: "x", kind: volume, status: "CHECK_COMPLETE"}},
	}.serve(t)
	const want = "delete v retained, delete w erases, delete x retained"
	var retained []ir.Address
	controls := runtime.Controls{
		Confirm: func(preview runtime.Result) bool { return summary(preview) == want && preview.Site.Project != "" },
		Progress: func(e runtime.Event) {
			if e.Retained && e.Phase == runtime.Done {
				retained = append(retained, e.Address)
			}
		},
	}
	s.Reply("DELETE /v1/stacks/s/1", http.StatusNoContent, "")
	s.Reply("GET /v1/stacks/s/1", http.StatusOK, `{"stack": {"stack_status": "DELETE_COMPLETE"}}`)
	result, err := b.Destroy(s.Context(), runtime.DestroyRequest{Stack: "s", Controls: controls})
	if errors.Is(err, runtime.ErrDeclined) || summary(result) != want || !slices.Equal(retained, []ir.Address{"v", "x"}) {
		t.Errorf("the destroy made %q and let go of %q (%v)", summary(result), retained, err)
	}
}

func TestAnEditOfDependsOnIsWork(t *testing.T) {
	const text = "resources: {a: {type: OS::Heat::RandomString}, b: {type: OS::Heat::RandomString, depends_on: [%s]}}"
	s, b := held{
		template:  holding(`"a": {}, "b": {"depends_on": "a"}`),
		resources: []made{{address: "a", kind: random, properties: "{}"}, {address: "b", kind: random, properties: "{}"}},
	}.serve(t)
	for names, want := range map[string]bool{"a": false, "": true} {
		if preview, err := b.Preview(s.Context(), request(t, fmt.Sprintf(text, names))); err != nil || summary(preview) != "" || preview.HasWork() != want {
			t.Errorf("with [%s] the preview is %+v (%v)", names, preview.Changes, err)
		}
	}
}

func TestAnOldPasswordIsNotShown(t *testing.T) {
	s, b := canned(t, [3]string{"s", "OS::Nova::Server", `{"flavor": "f", "image": "i", "admin_pass": "canary"}`})
	preview, err := b.Preview(s.Context(), request(t, "resources: {s: {type: OS::Nova::Server, properties: {flavor: f, image: i}}}"))
	if err != nil || summary(preview) != "update s" || preview.Changes[0].Diff[0].Before.Text() != ir.Mask {
		t.Errorf("the preview is %+v (%v)", preview.Changes, err)
	}
}
