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

func TestManyPortsWaitOnlyForTheirOwnSubnets(t *testing.T) {
	const networks = 600
	var text strings.Builder
	for i := range networks {
		network := fmt.Sprintf("{get_resource: net%d}", i)
		if i%2 == 0 {
			network = fmt.Sprintf("name%d", i)
		}
		fmt.Fprintf(&text, `
  net%[1]d: {type: OS::Neutron::Net}
  subnet%[1]d: {type: OS::Neutron::Subnet, properties: {network: %[2]s, cidr: 10.0.0.0/24}}
  port%[1]d: {type: OS::Neutron::Port, properties: {network: %[2]s}}`, i, network)
	}
	graph, _ := files{"main.yaml": header + "\nresources:" + text.String()}.build()
	for i := range networks {
		var implicit []string
		for _, e := range graph.Node(ir.Address(fmt.Sprint("port", i))).Edges {
			if e.Reason == ir.Implicit {
				implicit = append(implicit, e.To.Resource.Name)
			}
		}
		if len(implicit) != 1 || implicit[0] != fmt.Sprint("subnet", i) {
			t.Fatalf("port%d waits for %v", i, implicit)
		}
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
