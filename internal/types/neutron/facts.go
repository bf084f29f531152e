package neutron

import (
	_ "embed"
	"net/netip"
	"slices"
	"strings"

	"github.com/hotc-project/hotc/internal/jsonschema"
	"github.com/hotc-project/hotc/internal/nettext"
	"github.com/hotc-project/hotc/internal/python"
	"github.com/hotc-project/hotc/internal/table"
	"github.com/hotc-project/hotc/internal/types/accept"
	"github.com/hotc-project/hotc/ir"
)

//go:generate env PYTHONPATH=.. ./generate.py
//go:embed facts.tsv
var factRows string

var facts = &jsonschema.Set{Table: table.Table(factRows), Formats: map[string]jsonschema.Format{
	"boolean": func(v ir.Value) string { return unless(accept.Flag(v) != ir.Maybe, "is not true or false") },
	"integer": func(v ir.Value) string {
		_, ok := python.Int(v)
		return unless(ok, "is not a whole number")
	},
	"read_only":         func(ir.Value) string { return "cannot be given to a new object" },
	"uuid":              accept.UUID,
	"ip_address":        textFormat(nettext.IsAddress, "is not an IP address"),
	"subnet":            textFormat(nettext.IsCIDR, notARange),
	"ip_or_subnet":      textFormat(func(s string) bool { return nettext.IsAddress(s) || nettext.IsCIDR(s) }, "is not an IP address or a range of them"),
	"route_cidr":        routeProblem,
	"mac_address":       textFormat(isUsableMAC, "is not a MAC address that a port can have"),
	"dns_name":          dnsFormat(nettext.IsDNSName, "is not a DNS name"),
	"relative_dns_name": dnsFormat(nettext.IsRelativeDNSName, "is not a DNS name without a dot at the end"),
	"dns_domain":        dnsFormat(nettext.IsDNSDomain, "is not a DNS domain with a dot at the end"),
	"not_blank":         textFormat(func(s string) bool { return strings.TrimFunc(s, python.IsSpace) != "" }, "is blank"),
	"not_default":       textFormat(func(s string) bool { return !strings.EqualFold(s, "default") }, "is the name of the project's own group"),
}}

// laterAttributes are those that a create may send to a release after the one that the facts come from, or with more values.
var laterAttributes = []string{
	"floatingip.distributed", "network.ha", "network.pvlan", "network.qinq",
	"port.hardware_offload_type", "port.hints", "port.numa_affinity_policy", "port.pvlan_community", "port.pvlan_type", "port.trusted",
	"router.enable_default_route_bfd", "router.enable_default_route_ecmp", "router.evpn_vni", "router.external_gateways",
}

const notARange = "is not a range with its prefix length, such as 192.0.2.0/24"

func unless(fine bool, problem string) string {
	if fine {
		return ""
	}
	return problem
}

func textFormat(accepts func(string) bool, problem string) jsonschema.Format {
	return func(v ir.Value) string { return unless(v.Kind() == ir.StringKind && accepts(v.Text()), problem) }
}

// dnsFormat differs from Heat's constraints in that any case will do, and a last label of digits never does.
func dnsFormat(accepts func(string) bool, problem string) jsonschema.Format {
	return textFormat(func(s string) bool {
		return accepts(strings.ToLower(s)) && (s == "" || nettext.IsDNSName(strings.ToLower(strings.TrimSuffix(s, "."))+"."))
	}, problem)
}

func isUsableMAC(s string) bool {
	return nettext.IsMAC(s) && strings.Trim(s, "0:-.") != "" && !slices.Contains([]string{"ff:ff:ff:ff:ff:ff", "ff-ff-ff-ff-ff-ff"}, strings.ToLower(s))
}

func routeProblem(v ir.Value) string {
	switch prefix, err := netip.ParsePrefix(v.Text()); {
	case err != nil:
		// Python's netaddr also takes a mask, and in its older releases a short form such as 10.9/16.
		loose := strings.Contains(v.Text(), "/") && strings.Trim(v.Text(), "0123456789./") == "" && strings.Count(v.Text(), ".") != 3
		return unless(loose || nettext.IsCIDR(v.Text()), notARange)
	case prefix != prefix.Masked():
		return "does not start at the first address of its range"
	case prefix.Addr().IsLoopback() && LastOf(prefix).IsLoopback():
		return "is a loopback range"
	}
	return ""
}
