package eval_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/hotc-project/hotc/internal/bind"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/ir/eval"
)

func edges(n *ir.Node) []string {
	var all []string
	for _, e := range n.Edges {
		all = append(all, fmt.Sprintf("%s %s", e.Reason, e.To.Address))
	}
	slices.Sort(all)
	return all
}

func TestEdges(t *testing.T) {
	graph, found := files{"main.yaml": header + `
parameters:
  public: {type: string}
  other: {type: string}
resources:
  net: {type: OS::Neutron::Net}
  far_net: {type: OS::Neutron::Net}
  subnet: {type: OS::Neutron::Subnet, properties: {network: {get_resource: net}, cidr: 10.0.0.0/24}}
  far_subnet: {type: OS::Neutron::Subnet, properties: {network_id: {get_resource: far_net}, cidr: 10.1.0.0/24}}
  router: {type: OS::Neutron::Router, properties: {external_gateway_info: {network: {get_param: public}}}}
  interface: {type: OS::Neutron::RouterInterface, properties: {router: {get_resource: router}, subnet: {get_resource: subnet}}}
  port: {type: OS::Neutron::Port, properties: {network: {get_resource: net}}}
  old_port: {type: OS::Neutron::Port, properties: {network: private}}
  ip: {type: OS::Neutron::FloatingIP, properties: {floating_network: {get_param: public}, port_id: {get_resource: port}}}
  other_ip: {type: OS::Neutron::FloatingIP, properties: {floating_network: {get_param: other}}}
  absent: {type: OS::Heat::None, condition: false}
  note:
    type: OS::Heat::None
    depends_on: [absent, router]
    metadata: {at: {get_attr: [ip, floating_ip_address]}}
    properties: {unused: {if: [false, {get_resource: port}, 1]}}
`}.build()
	if len(found) > 0 {
		t.Fatal(describe(found))
	}
	for address, want := range map[ir.Address][]string{
		"port":     {"implicit far_subnet", "implicit subnet", "reference net"}, // all new networks compare equal
		"old_port": nil,
		"ip":       {"implicit interface", "implicit router", "reference port"},
		"other_ip": nil,
		"note":     {"attribute ip", "depends_on router"},
	} {
		if got := edges(graph.Node(address)); !slices.Equal(got, want) {
			t.Errorf("%s waits for %q, want %q", address, got, want)
		}
	}
}

func TestReferencesPassThroughNestedStacks(t *testing.T) {
	graph, found := files{
		"env.yaml": "resource_registry: {Site::Disk: Site::Fast, Site::Fast: disk.yaml}",
		"disk.yaml": header + `
resources:
  volume: {type: OS::Cinder::Volume, properties: {size: 1}}
outputs:
  OS::stack_id: {value: {get_resource: volume}}`,
		"main.yaml": header + `
parameters:
  count: {type: number}
resources:
  two: {type: OS::Heat::ResourceGroup, properties: {count: 2, resource_def: {type: Site::Disk}}}
  some: {type: OS::Heat::ResourceGroup, properties: {count: {get_param: count}, resource_def: {type: Site::Disk}}}
outputs:
  second: {value: {get_attr: [two, refs, 1]}}
  all: {value: {get_attr: [some, refs]}}`,
	}.build()
	if len(found) > 0 {
		t.Fatal(describe(found))
	}
	if got := graph.Root.Outputs.Get("second").Referent(); got != "two/1/volume" {
		t.Errorf("the second reference is to %q", got)
	}
	if chain := graph.Node("two/0").Mappings; len(chain) != 2 || chain[1].Target != "disk.yaml" {
		t.Errorf("the mappings are %v", chain)
	}
	all := graph.Root.Outputs.Get("all")
	if !graph.Node("some").Child.Symbolic || all.Type().Kind != ir.ListType || !slices.Equal(all.Sources(), []ir.Source{{Node: "some/0/volume"}}) {
		t.Errorf("a group of unknown size gives %s from %v", all, all.Sources())
	}
}

// shrunk is a View of a group that has lost member 0 and has members 1 to 3.
type shrunk struct{ world }

func (shrunk) Nested(*ir.Node) eval.Nested {
	members := map[string]ir.Value{"1": ir.String("one"), "2": ir.String("two"), "3": ir.String("three")}
	return eval.Nested{Removed: []string{"0"}, Members: members}
}

func TestRemovalPoliciesOfAGroupThatExists(t *testing.T) {
	for properties, want := range map[string]string{
		`removal_policies: []`:                              `["0"] 1 2`,
		`removal_policies: [{resource_list: [1, 7]}]`:       `["0", "1"] 2 3`,
		`removal_policies: [{resource_list: [two]}]`:        `["0", "2"] 1 3`,
		`removal_policies_mode: update`:                     `[] 0 1`,
		`removal_policies: [{resource_list: [no-such-id]}]`: `["0"] 1 2`,
	} {
		program, _ := files{"main.yaml": header + `
resources:
  g: {type: OS::Heat::ResourceGroup, properties: {count: 2, resource_def: {type: OS::Heat::None}, ` + properties + `}}
outputs:
  removed: {value: {get_attr: [g, removed_rsrc_list]}}
  members: {value: {get_attr: [g, refs_map]}}`}.compile()
		outputs, found := apply(program, shrunk{})
		if got := outputs.Get("removed").PythonJSON() + " " + strings.Join(outputs.Get("members").Keys(), " "); got != want {
			t.Errorf("with %s: got %s, want %s\n%s", properties, got, want, describe(found))
		}
	}
}

func TestSecretsAreTracedToTheirSource(t *testing.T) {
	const canary = "canary-7f3a"
	stack := files{
		"env.yaml": "parameters: {copy: " + canary + ", plain: visible}\nparameter_defaults: {deep: " + canary + "}",
		"db.yaml": header + `
parameters:
  password: {type: string, hidden: true, constraints: [length: {min: 40}]}
  deep: {type: number, hidden: true}
  literal: {type: number, hidden: true}
  misspelt: {type: string, hidden: true, default: ` + canary + `, defualt: ` + canary + `}
  inline: {type: string, hidden: true, default: ` + canary + `, default: ` + canary + `}
  twice:
    type: string
    hidden: true
    default: ` + canary + `
    default: ` + canary,
		"main.yaml": header + `
parameters:
  plain: {type: string}
  copy: {type: string}
resources:
  early: {type: OS::Heat::Value, properties: {type: number, value: {get_param: copy}}}
  db: {type: db.yaml, properties: {password: {get_param: copy}, literal: ` + canary + `}}`,
	}
	graph, found := stack.build()
	if text := describe(found); len(found) != 7 || strings.Contains(text, canary) {
		t.Errorf("want seven findings that do not show the secret, got:\n%s", text)
	}
	var names []string
	for _, b := range bind.SecretBindings(graph.Program) {
		names = append(names, b.Name)
	}
	if !slices.Equal(names, []string{"copy", "deep"}) {
		t.Errorf("the secret bindings are %q", names)
	}
	places := map[ir.Span]bool{}
	for _, span := range graph.Secrets {
		places[span] = span.Text() == canary
	}
	if len(places) != 9 || slices.ContainsFunc(graph.Secrets, func(s ir.Span) bool { return !places[s] }) {
		t.Errorf("the places of secrets are %v", graph.Secrets)
	}
}

func TestLimits(t *testing.T) {
	group := func(count int, member string) string {
		return fmt.Sprintf("{type: OS::Heat::ResourceGroup, properties: {count: %d, resource_def: %s}}", count, member)
	}
	doubling := "resources:\n  v0: {type: OS::Heat::Value, properties: {value: [sixteen bytes..]}}\n"
	for i := range 40 {
		previous := fmt.Sprintf("{get_attr: [v%d, value]}", i)
		doubling += fmt.Sprintf("  v%d: {type: OS::Heat::Value, properties: {value: [%s, %s]}}\n", i+1, previous, previous)
	}
	nested := "{type: OS::Heat::None}"
	for range 70 {
		nested = group(1, nested)
	}
	for name, text := range map[string]string{
		"a million members": "resources: {g: " + group(1_000_000, "{type: OS::Heat::None}") + "}",
		"groups of groups":  "resources: {g: " + group(1000, group(1000, "{type: OS::Heat::None}")) + "}",
		"doubling":          doubling,
		"nesting":           "resources: {g: " + nested + "}",
	} {
		t.Run(name, func(t *testing.T) {
			_, found := files{"main.yaml": header + text}.build()
			if len(found) != 1 || found[0].Rule != "limit" || !found[0].Span.IsValid() {
				t.Errorf("want one located refusal, got:\n%s", describe(found))
			}
		})
	}
}

func TestStop(t *testing.T) {
	program, _ := files{"main.yaml": header + "outputs: {o: {value: [" + strings.Repeat("1, ", 5000) + "]}}"}.compile()
	stop := make(chan struct{})
	close(stop)
	if graph, found := eval.Instantiate(program, eval.Options{Stop: stop}); !ir.HasErrors(found) || graph.Root.Outputs.IsKnown() {
		t.Errorf("a stopped check ran to its end, and found:\n%s", describe(found))
	}
}

// Heat holds the template's own default to its constraints in a root, and the one from parameter_defaults in a provider.
func TestOneTemplateAsProviderAndAsRoot(t *testing.T) {
	const (
		provider = "  provider: {type: child.yaml}\n"
		root     = "  root: {type: OS::Heat::Stack, properties: {template: {get_file: child.yaml}}}\n"
		absent   = "  absent: {type: OS::Heat::Stack, condition: false, properties: {template: {get_file: child.yaml}}}\n"
	)
	for resources, refused := range map[string]bool{provider: false, root: true, provider + root: true, root + provider: true, absent + provider: false} {
		_, found := files{
			"main.yaml":  header + "resources:\n" + resources,
			"child.yaml": header + "parameters: {size: {type: number, default: 0, constraints: [{range: {min: 1}}]}}",
			"env.yaml":   "parameter_defaults: {size: 1}",
		}.build()
		if len(found) != 1 || ir.HasErrors(found) != refused {
			t.Errorf("%sgives\n%s", resources, describe(found))
		}
	}
}

func TestOutputsOfAnOwnStackAreJudgedAsARoots(t *testing.T) {
	for output, refused := range map[string]bool{"{value: 1, label: a}": false, "{description: a}": true, "{vaule: 1}": true, "1": true} {
		child := header + "outputs: {a: " + output + "}"
		_, alone := files{"main.yaml": child}.build()
		_, nested := files{"main.yaml": header + "resources: {a: {type: OS::Heat::Stack, properties: {template: {get_file: child.yaml}}}}", "child.yaml": child}.build()
		if len(nested) != 1 || ir.HasErrors(alone) != refused || ir.HasErrors(nested) != refused {
			t.Errorf("%s gives\n%sand nested\n%s", output, describe(alone), describe(nested))
		}
	}
}
