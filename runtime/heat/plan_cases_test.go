package heat

import (
	"fmt"
	"slices"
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
