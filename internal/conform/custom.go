package conform

import (
	"github.com/hotc-project/hotc/internal/nettext"
	"github.com/hotc-project/hotc/ir"
)

// A textCheck judges a string for a custom constraint.
type textCheck func(string) bool

// customCheck returns the check of a custom constraint and what it wants, or nil
// for one that asks the cloud. Where Heat's libraries differ from one release to
// the next, a check accepts what any of them does.
func customCheck(name string) (check textCheck, wanted string) {
	switch name {
	case "ip_addr":
		return nettext.IsAddress, "an IP address, such as 192.0.2.1"
	case "net_cidr":
		return nettext.IsCIDR, "a network with its prefix length, such as 192.0.2.0/24"
	case "ip_or_cidr":
		return func(s string) bool { return nettext.IsAddress(s) || nettext.IsCIDR(s) }, "an IP address, or a network such as 192.0.2.0/24"
	case "mac_addr":
		return nettext.IsMAC, "a MAC address, such as fa:16:3e:00:00:01"
	case "dns_name":
		return nettext.IsDNSName, "a DNS name of lower-case letters, digits and inner hyphens"
	case "rel_dns_name":
		return nettext.IsRelativeDNSName, "a DNS name of lower-case letters, digits and inner hyphens, with no dot at the end"
	case "dns_domain":
		return nettext.IsDNSDomain, "a DNS domain in lower case that ends with a dot"
	case "iso_8601":
		return isTime, "an ISO 8601 time, such as 2030-01-31T12:00:00Z"
	case "expiration":
		return isExpiration, "an ISO 8601 time in the future"
	case "cron_expression":
		return isCron, "a cron expression, such as 0 3 * * *"
	case "timezone":
		return isTimezone, "the name of a time zone, such as Europe/Paris"
	case "json_string":
		return isJSON, "valid JSON"
	}
	return nil, ""
}

func satisfiesCustom(name string, v ir.Value) ir.Truth {
	check, _ := customCheck(name)
	switch {
	case check == nil:
		return ir.Maybe
	case v.Kind() != ir.StringKind && v.Truthy():
		// Heat gives the check a list or a number whole, and all of them fail on it.
		return ir.No
	}
	return ir.TruthOf(check(v.Text()))
}

func isJSON(s string) bool {
	_, ok := parseJSON(ir.String(s))
	return ok || s == ""
}
