package analyzer_test

import (
	"fmt"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/hotc-project/hotc/analyzer"
	"github.com/hotc-project/hotc/compiler"
	"github.com/hotc-project/hotc/compiler/project"
	"github.com/hotc-project/hotc/ir"
)

// findingsAmongMany checks a template with 300 copies of a line, each with its number for # and two bytes of an address for ~, and then some more.
// A line is a name, a Neutron type and properties, in which @name is a reference.
func findingsAmongMany(line, more string) (messages []string) {
	lines := "net Net value_specs: {router:external: true}\nrouter Router external_gateway_info: {network: public}\n"
	for i := range 300 {
		lines += strings.NewReplacer("#", fmt.Sprint(i), "~", fmt.Sprintf("%d.%d", i/256, i%256)).Replace(line) + "\n"
	}
	text := "-- main.yaml --\nheat_template_version: 2021-04-16\nresources:\n"
	for line := range strings.Lines(lines + more) {
		words := strings.Fields(line)
		for i, word := range words {
			if name, is := strings.CutPrefix(word, "@"); is {
				words[i] = "{get_resource: " + name + "}"
			}
		}
		if !strings.Contains(words[1], "::") {
			words[1] = "OS::Neutron::" + words[1]
		}
		text += fmt.Sprintf("  %s: {type: %s, properties: {%s}}\n", words[0], words[1], strings.Join(words[2:], " "))
	}
	unit := project.Open(fixture{txtar.Parse([]byte(text))}, "/", project.Options{}).Compile(compiler.Inputs{Template: "/main.yaml"})
	for _, d := range analyzer.Check(unit, analyzer.Options{}).Diagnostics {
		if d.Severity != ir.Info {
			messages = append(messages, d.Message)
		}
	}
	return messages
}

func TestNoCheckOfANetworkIsLeftOutAmongMany(t *testing.T) {
	const (
		subnet = "s# Subnet network: @net , cidr: 10.~.0/24"
		joined = subnet + "\ni# RouterInterface router: @router , subnet: @s#"
		port   = "p Port network: @net , fixed_ips: [{ip_address: %s}]\n"
		bound  = "p Port network: @net\ni RouterInterface router: @router , subnet: @s0\nf FloatingIP floating_network: public, port_id: @p , fixed_ip_address: "
		route  = "r ExtraRoute router_id: @router , destination: 192.168.0.0/24, nexthop: "
	)
	for _, c := range []struct{ line, more, finding string }{
		{subnet, fmt.Sprintf(port, "10.1.40.9"), ""},
		{subnet, fmt.Sprintf(port, "10.9.0.9"), "is outside every subnet"},
		{subnet, fmt.Sprintf(port, "10.1.40.255"), "is not a host address"},
		{subnet, fmt.Sprintf(port, "10.1.40.2"), "its DHCP port takes"},
		{subnet, "open Subnet network: @net , cidr: 10.8.0.0/24, value_specs: {cidr: {get_attr: [net, show, range]}}\n" + fmt.Sprintf(port, "10.9.0.9"), ""},
		{subnet, "last Subnet network: @net , cidr: 10.9.0.0/24, host_routes: [{destination: 8.0.0.0/8, nexthop: 10.1.40.9}]", ""},
		{subnet, "last Subnet network: @net , cidr: 10.9.0.0/24, host_routes: [{destination: 8.0.0.0/8, nexthop: 10.8.0.9}]", "outside the subnet's range"},
		{subnet, "last Subnet network: @net , subnetpool: shared", "do not come from the same subnet pool"},
		{subnet + ", enable_dhcp: false", "vm OS::Nova::Server flavor: f, image: i, key_name: k, networks: [{network: @net }]", "none of its subnets has DHCP"},
		{subnet, bound + "10.1.40.9", ""},
		{subnet, bound + "10.9.0.9", "does not have the address"},
		{joined, "last Subnet network: @net , cidr: 10.9.0.0/24\np Port network: @net , fixed_ips: [{subnet: @last }]\nf FloatingIP floating_network: public, port_id: @p", "no router joins"},
		{subnet, "in Net\ns Subnet network: @in , cidr: 10.1.40.0/25\nr Router external_gateway_info: {network: @net }\ni RouterInterface router: @r , subnet: @s", "both are on the router"},
		{joined, route + "10.1.40.9", ""},
		{joined, route + "10.1.40.1", "is the address of router"},
		{joined, route + "10.1.200.9", "is in no subnet that the stack joins"},
		{"p# Port network: @net", "s Subnet network: @net , cidr: 10.0.0.0/23, allocation_pools: [{start: 10.0.0.2, end: 10.0.1.45}]", ""},
		{"p# Port network: @net", "s Subnet network: @net , cidr: 10.0.0.0/23, allocation_pools: [{start: 10.0.0.2, end: 10.0.1.44}]", "no free address left"},
		{"s# Subnet network: @net , subnetpool: @pool", "pool SubnetPool name: p, default_prefixlen: 24, prefixes: [10.0.0.0/15]", ""},
		{"s# Subnet network: @net , subnetpool: @pool", "pool SubnetPool name: p, default_prefixlen: 24, prefixes: [10.0.0.0/16, 10.1.0.0/19, 10.2.0.0/21, 10.3.0.0/23, 10.4.0.0/24]", "no room left"},
		{"p# SubnetPool name: p#, address_scope: shared, prefixes: [10.~.0/24]", "last SubnetPool name: p, address_scope: shared, prefixes: [10.1.40.0/25]", "their prefixes overlap"},
	} {
		found := findingsAmongMany(c.line, c.more)
		if len(found) > 1 || (c.finding == "") != (found == nil) || !strings.Contains(fmt.Sprint(found), c.finding) {
			t.Errorf("%s\ngives %.300s, not %q", c.more, fmt.Sprint(found), c.finding)
		}
	}
}
