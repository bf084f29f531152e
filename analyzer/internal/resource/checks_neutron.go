package resource

import (
	"strings"

	"github.com/hotc-project/hotc/internal/types/neutron"
	"github.com/hotc-project/hotc/ir"
)

func neutronChecks() table {
	tunnel := is("network_type", "vxlan", "gre", "geneve")
	agents := test("l3_agent_ids", "l3_agent_ids", func(v ir.Value) bool { return v.Len() > 1 || v.IsKnown() && v.Truthy() })
	return table{
		neutron.FloatingIP: {requires(given("fixed_ip_address"), given("port_id"))},
		neutron.Net:        {specsAreNoProperties},
		neutron.NetworkGateway: {within("connections",
			requires(is("segmentation_type", "vlan"), given("segmentation_id")),
			conflict(filled("segmentation_id"), is("segmentation_type", "flat")),
		)},
		neutron.Port: {conflict(filled("fixed_ips"), on("no_fixed_ips"))},
		neutron.ProviderNet: {
			conflict(filled("segmentation_id"), is("network_type", "local", "flat")),
			when(not(since("2024.2")), requires(filled("segmentation_id"), is("network_type", "vlan"))),
			when(since("2025.1"), conflict(filled("physical_network"), is("network_type", "vxlan", "gre", "geneve", "local"))),
		},
		neutron.Quota: {someQuota},
		neutron.RBACPolicy: {
			requires(is("action", "access_as_external"), is("object_type", "network")),
		},
		neutron.Router: {
			conflict(agents, on("distributed")),
			conflict(on("ha"), on("distributed")),
			requires(several("l3_agent_ids"), on("ha")),
		},
		neutron.RouterInterface: {exactlyOne(given("subnet"), given("port"))},
		neutron.SecurityGroup: {
			refuse(is("name", "default"), `cannot be called "default", which is the project's own group`, "choose another name"),
		},
		neutron.SecurityGroupRule: {
			conflict(given("remote_group"), given("remote_ip_prefix")),
			when(not(is("protocol", "icmp", "icmpv6", "ipv6-icmp")), ordered("port_range_min", "port_range_max")),
		},
		neutron.Segment: {
			requires(is("network_type", "flat", "vlan"), given("physical_network")),
			requires(is("network_type", "vlan"), given("segmentation_id")),
			conflict(given("segmentation_id"), is("network_type", "local", "flat")),
			conflict(given("physical_network"), tunnel),
			when(is("network_type", "vlan"), refuse(test("segmentation_id", "", func(v ir.Value) bool { return v.Int() > 4094 }),
				"has a VLAN id above 4094", "use 1 to 4094")),
		},
		neutron.Subnet: {
			exactlyOne(filled("cidr"), given("subnetpool")),
			conflict(filled("prefixlen"), filled("cidr")),
			requires(either(filled("ipv6_ra_mode"), filled("ipv6_address_mode")), is("ip_version", "6")),
			when(both(filled("ipv6_ra_mode"), filled("ipv6_address_mode")), equal("ipv6_ra_mode", "ipv6_address_mode")),
			refuse(test("gateway_ip", "", isNoGateway), "has a gateway_ip that is not an IP address", "give an address, or null for no gateway"),
			when(not(since("2026.1")), refuse(is("gateway_ip", "auto"), "has gateway_ip: auto, which needs release 2026.1", "leave gateway_ip out")),
		},
		neutron.SubnetPool: {
			when(both(filled("min_prefixlen"), filled("max_prefixlen")), ordered("min_prefixlen", "max_prefixlen")),
			when(filled("default_prefixlen"),
				ordered("min_prefixlen", "default_prefixlen"),
				when(filled("max_prefixlen"), ordered("default_prefixlen", "max_prefixlen"))),
		},
	}
}

// specsAreNoProperties is for a network alone. Heat has the check for all of Neutron's types, but the others drop its answer.
func specsAreNoProperties(s scope) *ir.Diagnostic {
	specs := s.Key("value_specs")
	for _, key := range specs.Keys() {
		if s.Node.Schema.Field(key) != nil && !specs.IsWhollySecret() {
			d := specs.Key(key).Findingf("%s is a property of a network, so it cannot be in value_specs", key).Helpf("move it out of value_specs")
			d.Span = specs.Key(key).KeyPlace()
			return &d
		}
	}
	return nil
}

// isNoGateway errs towards acceptance: Heat's test lets through whatever
// inet_aton reads, such as "10.1" and "0x7f.1".
func isNoGateway(v ir.Value) bool {
	text, _, _ := strings.Cut(v.Text(), "%")
	text, _, _ = strings.Cut(text, " ")
	return text != "~" && text != "auto" && strings.Trim(strings.ToLower(text), "0123456789abcdefx.:\n") != ""
}

// equal finds fault when two properties differ.
func equal(a, b string) check {
	return func(s scope) *ir.Diagnostic {
		if !s.key(a).known() || !s.key(b).known() || ir.Compare(s.Get(a), s.Get(b)) != ir.No {
			return nil
		}
		return s.blame([]string{a, b}, "give both the same value", "%s is %s, but %s is %s", a, s.Get(a), b, s.Get(b))
	}
}
