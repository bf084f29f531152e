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

const (
	volume    = "OS::Cinder::Volume"
	container = "OS::Swift::Container"
	random    = "OS::Heat::RandomString"
	config    = "OS::Heat::SoftwareConfig"
	gateway   = "OS::Neutron::RouterGateway"
	sound     = `{"id": "x", "status": "available"}`
)

// holding returns a template as Heat holds it, with these resources.
func holding(resources string) string {
	return `{"heat_template_version": "2021-04-16", "resources": {` + resources + `}}`
}

var (
	members = []made{
		{address: "g", kind: "OS::Heat::AutoScalingGroup", template: "{}", properties: `{"min_size": 1, "max_size": 5, "resource": {"type": "OS::Cinder::Volume", "properties": {"size": 1}}}`},
		{address: "g/zoe", kind: volume, properties: `{"size": 1}`},
		{address: "g/abe", kind: volume, properties: `{"size": 1}`},
		{address: "up", kind: "OS::Heat::ScalingPolicy", properties: `{"auto_scaling_group_id": "g-id", "adjustment_type": "exact_capacity", "scaling_adjustment": 1}`},
	}
	withHandle = held{
		template: holding(`"h": {"type": "AWS::CloudFormation::WaitConditionHandle"}, "c": {"properties": {"config": {"list_join": [" ", ["curl", {"get_resource": "h"}]]}}}`),
		resources: []made{
			{address: "h", kind: "AWS::CloudFormation::WaitConditionHandle", properties: `{}`}, {address: "c", kind: config, properties: `{"config": "curl http://h -k"}`},
		},
	}
	withRule = held{resources: []made{
		{address: "g", kind: "OS::Neutron::SecurityGroup", properties: `{"rules": [{"protocol": "icmp"}]}`},
		{address: "r", kind: "OS::Neutron::SecurityGroupRule", properties: `{"security_group": "g-id", "protocol": "tcp"}`},
	}}
	oneVolume = []made{{address: "v", kind: volume, properties: `{"size": 1}`, attributes: `{"attachments": [{}]}`}}
	retaining = holding(`"v": {"deletion_policy": "Retain"}`)
)

func scaling(settings, size string) string {
	return `
resources:
  g: {type: OS::Heat::AutoScalingGroup, properties: {min_size: 1, max_size: 5, ` + settings + ` resource: {type: OS::Cinder::Volume, properties: {size: ` + size + `}}}}
  up: {type: OS::Heat::ScalingPolicy, properties: {auto_scaling_group_id: {get_resource: g}, adjustment_type: exact_capacity, scaling_adjustment: 1}}`
}

func signalling(words string) string {
	return "resources:\n  h: {type: AWS::CloudFormation::WaitConditionHandle}\n  c: {type: OS::Heat::SoftwareConfig, properties: {config: {list_join: [' ', [" + words + "]]}}}"
}

// withReader returns a stack in which a container has read the size of a volume, which now shows this one.
func withReader(size string) held {
	return held{
		template: holding(`"v": {}, "c": {"properties": {"X-Container-Meta": {"disk": {"get_attr": ["v", "show", "size"]}}}}`),
		resources: []made{
			{address: "v", kind: volume, properties: `{"size": 1}`, attributes: `{"id": "x", "size": ` + size + `}`},
			{address: "c", kind: container, properties: `{"X-Container-Meta": {"disk": 1}}`},
		},
	}
}

func reading(size string) string {
	return "resources: {v: {type: OS::Cinder::Volume, properties: {size: " + size + "}},\n" +
		"  c: {type: OS::Swift::Container, properties: {X-Container-Meta: {disk: {get_attr: [v, show, size]}}}}}"
}

// A planCase is a template for a stack, with what the preview says and what the apply sends.
type planCase struct {
	held
	text, changes string
	rule          string   // of a finding
	sent          []string // the changing requests, each with a piece of its body; nil if it is refused
}

const (
	remote       = "resources: {app: {type: OS::Heat::Stack, properties: {context: {region_name: far}, template: 'heat_template_version: rocky'}}}"
	doubtfulRule = "resources: {news: {type: OS::Heat::TestResource}, g: {type: OS::Neutron::SecurityGroup, properties: {rules: [{protocol: {get_attr: [news, output]}}]}}, " +
		"r: {type: OS::Neutron::SecurityGroupRule, properties: {security_group: {get_resource: g}, protocol: tcp}}}"
)

// elsewhere returns a stack with one in another region, whose template names a type.
func elsewhere(kind string) held {
	return held{
		files:     fmt.Sprintf(`{"n.yaml": %q}`, holding(`"v": {"type": "`+volume+`"}`)),
		resources: []made{{address: "app", kind: "OS::Heat::Stack", properties: fmt.Sprintf(`{"context": {"region_name": "far"}, "template": %q}`, holding(`"r": {"type": "`+kind+`"}`))}},
	}
}

const plainly = "PUT /v1/stacks/s/1 "

var planCases = map[string]planCase{
	"a scaling group keeps its members": {held{resources: members}, scaling("", "1"), "", "", []string{plainly}},
	"it lets the oldest go":             {held{resources: members}, scaling("desired_capacity: 1,", "2"), "update g/abe, delete g/zoe erases", "", []string{plainly}},
	"a rolling update drops the oldest": {held{resources: members}, scaling("rolling_updates: {min_in_service: 2},", "2"), "update g/abe, replace g/zoe erases", "data-loss", nil},

	"a failed member does not count": {
		held{status: "CHECK_FAILED", resources: []made{members[0], members[1], {address: "g/abe", kind: volume, properties: `{"size": 1}`, status: "CHECK_FAILED"}, members[3]}},
		scaling("", "1"), "delete g/abe erases", "", []string{plainly},
	},
	"a group that has failed keeps its gaps": {
		held{status: "UPDATE_FAILED", resources: []made{
			{address: "g", kind: "OS::Heat::ResourceGroup", status: "UPDATE_FAILED", template: holding(`"1": {}, "2": {}`), properties: `{"count": 2, "resource_def": {"type": "OS::Cinder::Volume", "properties": {"size": 1}}}`},
			{address: "g/2", kind: volume, properties: `{"size": 1}`},
		}},
		"resources: {g: {type: OS::Heat::ResourceGroup, properties: {count: 2, resource_def: {type: OS::Cinder::Volume, properties: {size: 1}}}}}", "create g/1", "", []string{plainly},
	},
	"a store in another region may be lost":  {elsewhere("n.yaml"), remote, "update app", "data-loss", nil},
	"anything else there only has a warning": {elsewhere(random), remote, "update app", "resource-warning", []string{plainly}},
	"so has what only starts like a store":   {elsewhere("OS::Cinder::VolumeAttachment"), remote, "update app", "resource-warning", []string{plainly}},
	"a rule that may go is made again if it does": {
		withRule, doubtfulRule, "update? g, create news, replace? r", "", []string{plainly, `PATCH /v1/stacks/s/1/resources/r "mark_unhealthy": true`, plainly},
	},
	"and left alone if it stays": {
		held{resources: []made{withRule.resources[0], {address: "r", kind: withRule.resources[1].kind, properties: withRule.resources[1].properties, attributes: sound}}},
		doubtfulRule, "update? g, create news, replace? r", "", []string{plainly},
	},
	"one that an earlier update took is made again": {
		held{resources: []made{{address: "g", kind: withRule.resources[0].kind, properties: "{}", status: "UPDATE_COMPLETE"}, {address: "r", kind: withRule.resources[1].kind, properties: withRule.resources[1].properties}}},
		"resources: {g: {type: OS::Neutron::SecurityGroup}, r: {type: OS::Neutron::SecurityGroupRule, properties: {security_group: {get_resource: g}, protocol: tcp}}}",
		"replace r", "", []string{`PATCH /v1/stacks/s/1/resources/r "mark_unhealthy": true`, plainly},
	},
	"an input asks for a new deployment": {
		held{resources: []made{
			{address: "c", kind: config, properties: `{"inputs": [{"name": "a", "replace_on_change": true}]}`},
			{address: "d", kind: "OS::Heat::SoftwareDeployment", properties: `{"config": "c-id", "server": "s", "input_values": {"a": "1"}}`},
		}},
		"resources: {c: {type: OS::Heat::SoftwareConfig, properties: {inputs: [{name: a, replace_on_change: true}]}},\n" +
			"  d: {type: OS::Heat::SoftwareDeployment, properties: {config: {get_resource: c}, server: s, input_values: {a: '2'}}}}",
		"replace d", "", []string{plainly},
	},
	"metadata that reads a new resource": {
		held{resources: []made{{address: "s", kind: "OS::Nova::Server", properties: `{"flavor": "f", "image": "i"}`}}},
		"resources: {r: {type: OS::Heat::TestResource}, s: {type: OS::Nova::Server, metadata: {a: {get_resource: r}}, properties: {flavor: f, image: i}}}",
		"create r, update? s", "", []string{plainly + `{"get_resource": "r"}, "hotc_note": `, plainly + `{"get_resource": "r"}}`},
	},
	"a marked stack is made anew": {
		held{resources: []made{{address: "n", kind: "n.yaml", template: "{}", status: "CHECK_FAILED"}, {address: "n/v", kind: volume, properties: `{"size": 1}`}}},
		"resources: {n: {type: n.yaml}}\n-- n.yaml --\nresources: {v: {type: OS::Cinder::Volume, properties: {size: 1}}}", "replace n/v erases", "data-loss", nil,
	},
	"a facade keeps its metadata": {
		held{
			files:     fmt.Sprintf(`{"n.yaml": %q}`, holding(`"s": {"metadata": {"resource_facade": "metadata"}}`)),
			resources: []made{{address: "n", kind: "n.yaml", template: "{}"}, {address: "n/s", kind: "OS::Nova::Server", properties: `{"flavor": "f", "image": "i"}`}},
		},
		"resources: {n: {type: n.yaml, metadata: {a: b}}}\n-- n.yaml --\nresources: {s: {type: OS::Nova::Server, metadata: {resource_facade: metadata}, properties: {flavor: f, image: i}}}",
		"", "resource-warning", []string{plainly},
	},
	"a default is written only where there is such a property": {
		held{}, "resources: {s: {type: OS::Heat::DeployedServer}}", "create s", "", []string{plainly + `"properties": {"software_config_transport": "POLL_TEMP_URL"}`},
	},
	"a deployment that has not run has no id": {
		held{status: "UPDATE_FAILED", resources: []made{{address: "d", id: unmade, kind: "OS::Heat::SoftwareDeployment", properties: `{"server": "s", "actions": ["DELETE"]}`}}},
		"resources: {d: {type: OS::Heat::SoftwareDeployment, properties: {server: s, actions: [DELETE]}}}", "", "", []string{plainly},
	},
	"a stack whose delete has begun": {held{status: "DELETE_FAILED"}, "", "", "impossible-update", nil},

	"a handle stays":                {withHandle, signalling("curl, {get_resource: h}") + "\ndescription: new", "", "", []string{plainly}},
	"the text around it changes":    {withHandle, signalling("wget, {get_resource: h}"), "replace c", "", []string{plainly}},
	"an edit that its URL may hide": {withHandle, signalling("curl, {get_resource: h}, -k"), "replace? c", "", []string{plainly}},

	"a rule goes with its group's": {
		withRule, "resources: {g: {type: OS::Neutron::SecurityGroup}, r: {type: OS::Neutron::SecurityGroupRule, properties: {security_group: {get_resource: g}, protocol: tcp}}}",
		"update g, replace r", "", []string{`PATCH /v1/stacks/s/1/resources/r "mark_unhealthy": true`, plainly},
	},
	"a renamed rule cannot be made twice": {
		withRule, "resources: {g: {type: OS::Neutron::SecurityGroup, properties: {rules: [{protocol: icmp}]}}, " +
			"s: {type: OS::Neutron::SecurityGroupRule, properties: {security_group: {get_resource: g}, protocol: tcp}}}",
		"delete r retained, create s", "impossible-update", nil,
	},

	"a late policy is sent first": {
		held{template: holding(`"v": {}`), resources: oneVolume}, "resources: {v: {type: OS::Cinder::Volume, deletion_policy: Retain, properties: {size: 1, availability_zone: z}}}",
		"replace v retained", "", []string{`PATCH /v1/stacks/s/1 "v": {"deletion_policy": "Retain"}`, plainly},
	},
	"but not to a stack that has failed": {
		held{status: "UPDATE_FAILED", resources: oneVolume}, "resources: {v: {type: OS::Cinder::Volume, deletion_policy: Retain, properties: {size: 1, availability_zone: z}}}",
		"replace v retained", "impossible-update", nil,
	},
	"what is removed goes by its held policy": {held{template: retaining, resources: oneVolume}, "", "delete v retained", "", []string{plainly + `"sure_policies": {"v": "Retain"}`}},
	"which a failed update may not have set":  {held{status: "UPDATE_FAILED", template: retaining, resources: oneVolume}, "", "delete v erases", "", []string{plainly}},
	"unless the note is sure of it": {
		held{status: "UPDATE_FAILED", note: `"stack": "s", "sure_policies": {"v": "Retain"},`, resources: oneVolume}, "", "delete v retained", "", []string{plainly},
	},
	"a function gives the policy": {
		held{template: holding(`"v": {"deletion_policy": {"get_param": "p"}}`), defaults: `"p": "Retain",`, resources: oneVolume}, "", "delete v retained", "", []string{plainly},
	},
	"a retained stack keeps all in it": {
		held{template: holding(`"n": {"deletion_policy": "Retain"}`), resources: []made{{address: "n", kind: "n.yaml", template: "{}"}, {address: "n/v", kind: volume}}},
		"", "delete n/v retained", "", []string{plainly},
	},
	"a retained key pair is not replaced": {
		held{template: retaining, resources: []made{{address: "v", kind: "OS::Nova::KeyPair", properties: `{"name": "a"}`}}},
		"resources: {v: {type: OS::Nova::KeyPair, deletion_policy: Retain, properties: {name: b}}}", "replace v retained", "impossible-update", nil,
	},

	"a renamed link is let go of first": {
		held{template: holding(`"a": {}`), resources: []made{{address: "a", kind: gateway, properties: `{"router_id": "r", "network": "n"}`}}},
		"resources: {b: {type: OS::Neutron::RouterGateway, properties: {router_id: r, network: n}}}",
		"delete a retained, create b", "", []string{`PATCH /v1/stacks/s/1 "a": {"deletion_policy": "Retain"}`, plainly},
	},
	"so is a container that keeps its name": {
		held{template: holding(`"c": {}`), resources: []made{{address: "c", kind: container, properties: `{"name": "box"}`}}},
		"resources: {c: {type: OS::Swift::Container, properties: {name: box, PurgeOnDelete: true}}}",
		"replace c", "", []string{`PATCH /v1/stacks/s/1 "c": {"deletion_policy": "Retain"}`, plainly},
	},

	"a refused delete is taken back": {
		held{status: "UPDATE_FAILED", resources: []made{{address: "v", kind: volume, properties: `{"size": 1}`, status: "DELETE_FAILED", attributes: sound}}},
		"resources: {v: {type: OS::Cinder::Volume, properties: {size: 1}}}", "", "", []string{plainly + `"deletion_policy": "Retain"`, plainly + `"properties": {"size": 1}}`},
	},
	"that of a container cannot be": {
		held{status: "UPDATE_FAILED", resources: []made{{address: "c", kind: container, properties: `{"name": "box"}`, status: "DELETE_FAILED"}}},
		"resources: {c: {type: OS::Swift::Container, properties: {name: box}}}", "replace c", "impossible-update", nil,
	},
	"a sound store is marked healthy": {
		held{status: "UPDATE_FAILED", resources: []made{{address: "z", kind: "OS::Designate::Zone", properties: `{"name": "a."}`, status: "UPDATE_FAILED", attributes: sound}}},
		"resources: {z: {type: OS::Designate::Zone, properties: {name: a.}}}", "", "",
		[]string{`PATCH /v1/stacks/s/1/resources/z "mark_unhealthy": true`, `PATCH /v1/stacks/s/1/resources/z "mark_unhealthy": false`, plainly},
	},
	"one in error is a loss": {
		held{status: "UPDATE_FAILED", resources: []made{{address: "v", kind: volume, properties: `{"size": 1}`, status: "UPDATE_FAILED", attributes: `{"id": "x", "status": "error"}`}}},
		"resources: {v: {type: OS::Cinder::Volume, properties: {size: 1}}}", "replace v erases", "data-loss", nil,
	},
	"a failed replacement hides the old volume": {
		held{status: "UPDATE_FAILED", resources: append(slices.Clip(oneVolume), made{address: "v", id: "new", kind: volume, properties: `{"size": 1, "availability_zone": "z"}`, status: "CREATE_FAILED"})},
		"resources: {v: {type: OS::Cinder::Volume, properties: {size: 1, availability_zone: y}}}", "replace v erases", "data-loss", nil,
	},
	"to which a revert goes back": {
		held{status: "UPDATE_FAILED", resources: append(slices.Clip(oneVolume), made{address: "v", id: "new", kind: volume, properties: `{"size": 1, "availability_zone": "z"}`, status: "CREATE_FAILED"})},
		"resources: {v: {type: OS::Cinder::Volume, properties: {size: 1}}}", "", "", []string{plainly},
	},

	"a named container outlives a successor that was never made": {
		held{status: "UPDATE_FAILED", resources: []made{
			{address: "c", id: unmade, kind: container, properties: `{"name": "box"}`},
			{address: "c", id: unmade, kind: container, properties: `{"name": "box", "X-Container-Read": ".r:"}`, status: "CREATE_FAILED"},
		}},
		"resources: {c: {type: OS::Swift::Container, properties: {name: box}}}", "", "", []string{plainly},
	},
	"show is read as it is now":  {withReader("1"), reading("1"), "", "", []string{plainly}},
	"so a change outside counts": {withReader("2"), reading("1"), "replace c erases", "data-loss", nil},
	"and so does an update":      {withReader("1"), reading("2"), "replace? c erases, update v", "data-loss", nil},
	"a parameter is given since the note was written": {
		held{parameters: `"n": "3"`, note: `"stack": "s", "seal": {},`}, "parameters: {n: {type: number, default: 1}}", "", "omitted-parameter", nil,
	},

	"a volume is detached to grow": {held{resources: oneVolume}, "resources: {v: {type: OS::Cinder::Volume, properties: {size: 2}}}", "update v", "resource-warning", []string{plainly}},
	"an image's id is its name, but not to Heat": {
		held{resources: []made{{address: "v", kind: volume, properties: `{"size": 1, "image": "cirros"}`}}},
		"resources: {v: {type: OS::Cinder::Volume, properties: {size: 1, image: " + imageID + "}}}", "", "impossible-update", nil,
	},
	"a flag is left out": {
		held{parameters: `"n": "3", "same": "1"`, note: `"stack": "s", "flags": ["n", "same"],`}, "parameters: {n: {type: number, default: 1}}", "", "omitted-parameter", nil,
	},
	"one that was the default is not missed": {
		held{parameters: `"n": "3", "same": "1"`, note: `"stack": "s", "flags": ["same"],`}, "parameters: {n: {type: number, default: 1}, same: {type: number, default: 1}}", "", "", []string{plainly},
	},
}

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
