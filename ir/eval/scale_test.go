package eval_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/hotc-project/hotc/ir"
)

func TestGroupOfGroupsIsRefusedBeforeItIsExpanded(t *testing.T) {
	graph, found := files{"main.yaml": header + `
resources:
  outer:
    type: OS::Heat::ResourceGroup
    properties:
      count: 1000
      resource_def:
        type: OS::Heat::ResourceGroup
        properties: {count: 1000, resource_def: {type: OS::Heat::None}}`}.build()
	if len(found) != 1 || found[0].Rule != "limit" || !found[0].Span.IsValid() {
		t.Errorf("want one limit with a place, got:\n%s", describe(found))
	}
	if graph.Node("outer/10/0") != nil {
		t.Error("the eleventh member was expanded")
	}
}

func TestManyPortsWaitForManySubnetsAtABarrier(t *testing.T) {
	const count = 100
	var text strings.Builder
	for i := range 2 * count {
		network := "{get_resource: net}"
		if i >= count {
			network = fmt.Sprintf("name%d", i)
		}
		fmt.Fprintf(&text, `
  subnet%[1]d: {type: OS::Neutron::Subnet, properties: {network: %[2]s, cidr: 10.0.%[1]d.0/24}}
  port%[1]d: {type: OS::Neutron::Port, properties: {network: %[2]s}}`, i, network)
	}
	graph, _ := files{"main.yaml": header + "\nresources:\n  net: {type: OS::Neutron::Net}" + text.String()}.build()
	if b := graph.Root.Barriers; len(b) != 1 || len(b[0].Waiting) != count || len(b[0].Awaited) != count {
		t.Fatalf("the barriers are %v", b)
	}
	for i := range 2 * count {
		want := "net"
		if i >= count {
			want = fmt.Sprint("subnet", i)
		}
		if edges := graph.Node(ir.Address(fmt.Sprint("port", i))).Edges; len(edges) != 1 || edges[0].To.Resource.Name != want {
			t.Fatalf("port%d has the edges %v, want one to %s", i, edges, want)
		}
	}
}

func TestEachMemberOfALargeGroupCanBeReadByItsPosition(t *testing.T) {
	const count = 3000 // its square is above the limit on expressions
	var outputs strings.Builder
	for i := range count {
		fmt.Fprintf(&outputs, "\n  out%d: {value: {get_attr: [group, refs, %[1]d]}}", i)
	}
	graph, found := files{"main.yaml": header + fmt.Sprintf(`
resources:
  group: {type: OS::Heat::ResourceGroup, properties: {count: %d, resource_def: {type: OS::Neutron::Net}}}
outputs:`, count) + outputs.String()}.build()
	if got := graph.Root.Outputs.Get("out77").Referent(); len(found) > 0 || got != "group/77" {
		t.Errorf("out77 is the id of %q, and the findings are:\n%s", got, describe(found))
	}
}

func TestHintsStopAmongManyMistakes(t *testing.T) {
	const count = 1000
	var parameters, outputs strings.Builder
	for i := range count {
		fmt.Fprintf(&parameters, "\n  name%d: {type: string}", i)
		fmt.Fprintf(&outputs, "\n  out%d: {value: {get_param: nmae%d}}", i, i)
	}
	_, found := files{"main.yaml": header + "\nparameters:" + parameters.String() + "\noutputs:" + outputs.String()}.build()
	if len(found) != count || found[0].Help == "" || found[count-1].Help != "" {
		t.Errorf("want %d findings, with hints on the first ones only; got %d", count, len(found))
	}
}
