package conform

import (
	"net/netip"
	"slices"
	"strings"

	"github.com/hotc-project/hotc/internal/python"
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
		return isAddress, "an IP address, such as 192.0.2.1"
	case "net_cidr":
		return isCIDR, "a network with its prefix length, such as 192.0.2.0/24"
	case "ip_or_cidr":
		return func(s string) bool { return isAddress(s) || isCIDR(s) }, "an IP address, or a network such as 192.0.2.0/24"
	case "mac_addr":
		return isMAC, "a MAC address, such as fa:16:3e:00:00:01"
	case "dns_name":
		return isDNSName, "a DNS name of lower-case letters, digits and inner hyphens"
	case "rel_dns_name":
		return isRelativeDNSName, "a DNS name of lower-case letters, digits and inner hyphens, with no dot at the end"
	case "dns_domain":
		return isDNSDomain, "a DNS domain in lower case that ends with a dot"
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

func isAddress(s string) bool {
	address, err := netip.ParseAddr(s)
	return err == nil && address.Zone() == ""
}

// isCIDR allows host bits. For IPv6 netaddr also takes a mask, and any spelling of the length.
func isCIDR(s string) bool {
	if _, err := netip.ParsePrefix(s); err == nil {
		return true
	}
	address, suffix, _ := strings.Cut(s, "/")
	if !strings.Contains(address, ":") || !isAddress(address) || strings.ContainsFunc(suffix, python.IsSpace) {
		return false
	}
	if bits, ok := python.ParseInt(suffix); ok {
		return bits.Int() >= 0 && bits.Int() <= 128
	}
	return strings.Contains(suffix, ":") && isAddress(suffix)
}

// isMAC takes netaddr's formats. Its patterns end in $, which lets a newline through.
func isMAC(s string) bool {
	formats := [...]struct {
		separators               string
		groups, shortest, widest int
	}{{":-", 6, 1, 2}, {":-.", 3, 1, 4}, {":-", 2, 5, 6}, {":", 1, 11, 12}}
	for _, f := range formats {
		isBad := func(group string) bool {
			return len(group) < f.shortest || len(group) > f.widest || !consistsOf(group, "0123456789abcdefABCDEF")
		}
		for _, separator := range f.separators {
			groups := strings.Split(strings.TrimSuffix(s, "\n"), string(separator))
			if len(groups) == f.groups && !slices.ContainsFunc(groups, isBad) {
				return true
			}
		}
	}
	return false
}

const (
	maxDNSName  = 255
	maxDNSLabel = 63
)

func isDNSName(s string) bool {
	name, absolute := strings.CutSuffix(s, ".")
	labels := strings.Split(name, ".")
	numericTop := absolute && len(labels) > 1 && isDigits(labels[len(labels)-1])
	return s == "" || len(name) <= maxDNSName && !numericTop && !slices.ContainsFunc(labels, isBadLabel)
}

func isBadLabel(label string) bool {
	text := strings.TrimSuffix(label, "\n")
	return strings.Trim(label, "-") != label || len(text) > maxDNSLabel ||
		!consistsOf(text, "abcdefghijklmnopqrstuvwxyz0123456789-")
}

// isRelativeDNSName leaves room for the shortest domain.
func isRelativeDNSName(s string) bool {
	return !strings.HasSuffix(s, ".") && len(s) <= maxDNSName-len(".a.") && isDNSName(s)
}

func isDNSDomain(s string) bool { return s == "" || strings.HasSuffix(s, ".") && isDNSName(s) }
