package engine_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/hotc-project/hotc/runtime"
)

// So many ports and subnets wait at a barrier.
const many = 70

const (
	aPort   = "  port#: {type: OS::Neutron::Port, properties: {network: net}}\n"
	aSubnet = "  net#: {type: OS::Neutron::Subnet, properties: {network: net, cidr: 10.0.#.0/24}}\n"
	refused = "  bad: {type: VOLUME, properties: {size: 1, description: bad}}\n"
)

// numbered repeats a line for some numbers, which it puts for each #.
func numbered(line string, from, to int) (lines string) {
	for i := from; i < to; i++ {
		lines += strings.ReplaceAll(line, "#", fmt.Sprint(i))
	}
	return lines
}

func TestPortsGoBeforeSubnetsAfterAFailedUpdate(t *testing.T) {
	ports, subnets := numbered(aPort, 0, many), numbered(aSubnet, 0, many)
	moves := func(name, into string, from, to int) []string {
		return strings.Fields(numbered(name+"#="+into+"/"+name+"# ", from, to))
	}
	nested := func(name string) string { return "  " + name + ": {type: " + name + ".yaml}\n" }
	outputs := "outputs:\n"
	for name := range strings.FieldsSeq("allocation_pools cidr dns_nameservers enable_dhcp gateway_ip host_routes ip_version name network_id tenant_id") {
		outputs += "  " + name + ": {value: x}\n"
	}
	for name, c := range map[string]struct {
		main  string
		more  files
		moves []string
	}{
		"the subnets move": {main: ports + nested("a"), more: files{"a.yaml": "resources:\n" + subnets}, moves: moves("net", "a", 0, many)},
		"the ports move":   {main: subnets + nested("z"), more: files{"z.yaml": "resources:\n" + ports}, moves: moves("port", "z", 0, many)},
		"some of each move together": {
			main: numbered(aPort+aSubnet, 2, many) + nested("a"), more: files{"a.yaml": "resources:\n" + numbered(aPort+aSubnet, 0, 2)},
			moves: append(moves("net", "a", 0, 2), moves("port", "a", 0, 2)...),
		},
		"a subnet is replaced, and too few stay for a barrier": {main: numbered(aPort, 0, 1) + strings.ReplaceAll(numbered(aSubnet, 0, 1), "10.0", "10.1")},
		"a subnet is a nested stack, and the ports go": {main: subnets, more: files{
			"env.yaml": "resource_registry: {resources: {net0: {OS::Neutron::Subnet: own.yaml}}}",
			"own.yaml": "parameters: {network: {type: string}, cidr: {type: string}}\nresources:\n  net: {type: VOLUME, properties: {size: 1}}\n" + outputs,
		}},
	} {
		t.Run(name, func(t *testing.T) {
			request := func(resources string) runtime.ApplyRequest {
				all := files{"main.yaml": "resources:\n" + resources}
				maps.Copy(all, c.more)
				return all.request(t)
			}
			cloud, before := newCloud(), ports+subnets
			if c.moves != nil { // the update gets no further than its moves
				c.main = strings.ReplaceAll(c.main, "{type:", "{depends_on: bad, type:")
			} else { // the first port is not free to go at once
				before += "  x: {type: VOLUME, depends_on: port0, properties: {size: 1}}\n  y: {type: VOLUME, depends_on: x, properties: {size: 1}}\n"
			}
			cloud.apply(t, request(before))
			if result, _ := cloud.backend().Apply(t.Context(), moving(request(c.main+refused), c.moves...)); len(result.Diagnostics) != 1 || !strings.Contains(result.Diagnostics[0].Message, "bad") {
				t.Fatalf("the update gives %v", result.Diagnostics)
			}
			cloud.log = nil
			if _, err := cloud.backend().Destroy(t.Context(), runtime.DestroyRequest{Stack: "s", Controls: runtime.Controls{Parallelism: 1}}); err != nil {
				t.Fatal(err)
			}
			first := slices.IndexFunc(cloud.log, func(call string) bool { return strings.HasPrefix(call, "delete net") })
			if slices.ContainsFunc(cloud.log[first:], func(call string) bool { return strings.HasPrefix(call, "delete port") }) {
				t.Errorf("the calls are %v", cloud.log)
			}
		})
	}
}
