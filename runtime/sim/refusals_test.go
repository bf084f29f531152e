package sim_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hotc-project/hotc/compiler"
	"github.com/hotc-project/hotc/runtime"
	"github.com/hotc-project/hotc/runtime/sim"
)

// applyText applies these resources, and returns the messages of the run.
func applyText(t *testing.T, backend runtime.Backend, resources string) string {
	t.Helper()
	file := filepath.Join(t.TempDir(), "main.yaml")
	if err := os.WriteFile(file, []byte("heat_template_version: 2021-04-16\nresources:\n"+resources), 0o600); err != nil {
		t.Fatal(err)
	}
	program, _ := compiler.New(compiler.Disk()).Compile(compiler.Inputs{Template: file})
	result, err := backend.Apply(t.Context(), runtime.ApplyRequest{Stack: "s", Program: program})
	var messages []string
	for _, d := range result.Diagnostics {
		messages = append(messages, d.Message)
	}
	if (err == nil) != (messages == nil) {
		t.Fatalf("the error is %v, with the messages %q", err, messages)
	}
	return strings.Join(messages, "\n")
}

func TestServicesRefuseAcrossResourcesAndRuns(t *testing.T) {
	const balancer = "  lb: {type: OS::Octavia::LoadBalancer, properties: {vip_subnet: s}}\n"
	listener := func(name string, port int) string {
		return fmt.Sprintf("  %s: {type: OS::Octavia::Listener, properties: {loadbalancer: {get_resource: lb}, protocol: TCP, protocol_port: %d}}\n", name, port)
	}
	backend := sim.New(sim.Options{StateDir: t.TempDir()})
	for i, step := range []struct{ resources, want string }{
		{listener("a", 80), ""},
		{listener("a", 80) + listener("b", 80), `"a" and "b" both listen on port 80`},
		{listener("a", 81), ""},
		{listener("a", 81) + listener("b", 80), ""},
		{listener("a", 81) + listener("b", 80) + listener("c", 82) + listener("d", 82), "both listen on port 82"},
	} {
		if got := applyText(t, backend, balancer+step.resources); !strings.Contains(got, step.want) || step.want == "" && got != "" {
			t.Fatalf("step %d gives %q, want %q", i, got, step.want)
		}
	}
}

func TestAnInterfaceMayNotOverlapOneOfManyExternalSubnets(t *testing.T) {
	const subnet = "  %s: {type: OS::Neutron::Subnet, properties: {network: {get_resource: %s}, cidr: %s}}\n"
	resources := `  outside: {type: OS::Neutron::Net, properties: {value_specs: {"router:external": true}}}
  inside: {type: OS::Neutron::Net}
  router: {type: OS::Neutron::Router, properties: {external_gateway_info: {network: {get_resource: outside}}}}
  joint: {type: OS::Neutron::RouterInterface, properties: {router: {get_resource: router}, subnet: {get_resource: own}}}
`
	for i := range 70 {
		resources += fmt.Sprintf(subnet, fmt.Sprint("s", i), "outside", fmt.Sprintf("10.0.%d.0/24", i))
	}
	for cidr, want := range map[string]string{"10.0.40.0/25": "both are on the router", "10.0.70.0/25": ""} {
		got := applyText(t, sim.New(sim.Options{StateDir: t.TempDir()}), resources+fmt.Sprintf(subnet, "own", "inside", cidr))
		if !strings.Contains(got, want) || want == "" && got != "" {
			t.Errorf("%s gives %q, want %q", cidr, got, want)
		}
	}
}

func TestNovaAndCinderRefuseValuesThatOnlyTheRunKnows(t *testing.T) {
	const random = "  word: {type: OS::Heat::RandomString, properties: {length: %d, character_sequences: [{sequence: a}]}}\n"
	const tagged = "  web: {type: OS::Nova::Server, properties: {image: i, flavor: f, tags: [{get_attr: [word, value]}]}}\n"
	const named = "  data: {type: OS::Cinder::Volume, properties: {size: 1, name: {get_attr: [word, value]}}}\n"
	for _, c := range []struct {
		length         int
		resource, want string
	}{{60, tagged, ""}, {61, tagged, "more than 60 characters"}, {255, named, ""}, {256, named, "more than 255 characters"}} {
		got := applyText(t, sim.New(sim.Options{StateDir: t.TempDir()}), fmt.Sprintf(random, c.length)+c.resource)
		if !strings.Contains(got, c.want) || c.want == "" && got != "" {
			t.Errorf("a word of %d gives %q, want %q", c.length, got, c.want)
		}
	}
}

func TestNothingIsRefusedForAValueThatSimMadeUp(t *testing.T) {
	const resources = `
  generated: {type: OS::Nova::KeyPair, properties: {name: a}}
  copied: {type: OS::Nova::KeyPair, properties: {name: b, public_key: {get_attr: [generated, public_key]}}}
  port: {type: OS::Neutron::Port, properties: {network: with-ipv6}}
  record:
    type: OS::Designate::RecordSet
    properties: {zone: example.org., name: www.example.org., type: AAAA, records: [{get_attr: [port, fixed_ips, 0, ip_address]}]}
`
	if got := applyText(t, sim.New(sim.Options{StateDir: t.TempDir()}), resources); got != "" {
		t.Error(got)
	}
}
