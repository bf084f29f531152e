package sim_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime"
	"github.com/hotc-project/hotc/runtime/sim"
)

// portsAndSubnets returns a template with enough of both for a barrier.
func portsAndSubnets() string {
	const count = 70
	template := "resources:\n  net: {type: OS::Neutron::Net}\n"
	for i := range count {
		template += fmt.Sprintf("  p%d: {type: OS::Neutron::Port, properties: {network: {get_resource: net}}}\n", i)
		template += fmt.Sprintf("  s%d: {type: OS::Neutron::Subnet, properties: {network: {get_resource: net}, cidr: 10.0.%[1]d.0/24}}\n", i)
	}
	return template
}

func TestAPreviewFindsACycleThroughABarrier(t *testing.T) {
	const last = "  last: {type: OS::Neutron::Subnet, depends_on: p7, properties: {network: {get_resource: net}, cidr: 10.1.0.0/24}}\n"
	request := runtime.ApplyRequest{Stack: "s", Program: program(t, portsAndSubnets()+last)}
	result, _ := sim.New(sim.Options{StateDir: t.TempDir()}).Preview(t.Context(), request)
	if !slices.ContainsFunc(result.Diagnostics, func(d ir.Diagnostic) bool { return d.Rule == "cycle" }) {
		t.Errorf("the findings are %v", result.Diagnostics)
	}
}

func TestManyPortsComeAfterManySubnetsAndGoBeforeThem(t *testing.T) {
	var events []ir.Address
	controls := runtime.Controls{Progress: func(e runtime.Event) { events = append(events, e.Address) }}
	// order returns the first letters of the addresses, one for each run of events.
	order := func() string {
		var letters []string
		for _, address := range events {
			letters = append(letters, string(address[:1]))
		}
		events = nil
		return strings.Join(slices.Compact(letters), "")
	}
	backend := sim.New(sim.Options{StateDir: t.TempDir()})
	if _, err := backend.Apply(t.Context(), runtime.ApplyRequest{Stack: "s", Program: program(t, portsAndSubnets()), Controls: controls}); err != nil {
		t.Fatal(err)
	}
	if got := order(); got != "nsp" {
		t.Errorf("they are made in the order %s", got)
	}
	if _, err := backend.Destroy(t.Context(), runtime.DestroyRequest{Stack: "s", Controls: controls}); err != nil {
		t.Fatal(err)
	}
	if got := order(); got != "psn" {
		t.Errorf("they are deleted in the order %s", got)
	}
}
