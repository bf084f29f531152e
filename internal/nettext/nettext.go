// Package nettext says which texts Heat and Neutron take for addresses and host names.
package nettext

import (
	"net/netip"
	"slices"
	"strings"

	"github.com/hotc-project/hotc/internal/python"
)

// IsAddress takes an IP address with no zone.
func IsAddress(s string) bool {
	address, err := netip.ParseAddr(s)
	return err == nil && address.Zone() == ""
}

// IsCIDR allows host bits. For IPv6 netaddr also takes a mask, and any spelling of the length.
func IsCIDR(s string) bool {
	if _, err := netip.ParsePrefix(s); err == nil {
		return true
	}
	address, suffix, _ := strings.Cut(s, "/")
	if !strings.Contains(address, ":") || !IsAddress(address) || strings.ContainsFunc(suffix, python.IsSpace) {
		return false
	}
	if bits, ok := python.ParseInt(suffix); ok {
		return bits.Int() >= 0 && bits.Int() <= 128
	}
	return strings.Contains(suffix, ":") && IsAddress(suffix)
}

// IsMAC takes netaddr's formats. Its patterns end in $, which lets a newline through.
func IsMAC(s string) bool {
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

// IsDNSName takes a name in lower case, or none.
func IsDNSName(s string) bool {
	name, absolute := strings.CutSuffix(s, ".")
	labels := strings.Split(name, ".")
	numericTop := absolute && len(labels) > 1 && consistsOf(labels[len(labels)-1], "0123456789")
	return s == "" || len(name) <= maxDNSName && !numericTop && !slices.ContainsFunc(labels, isBadLabel)
}

func isBadLabel(label string) bool {
	text := strings.TrimSuffix(label, "\n")
	return strings.Trim(label, "-") != label || len(text) > maxDNSLabel ||
		!consistsOf(text, "abcdefghijklmnopqrstuvwxyz0123456789-")
}

// IsRelativeDNSName leaves room for the shortest domain.
func IsRelativeDNSName(s string) bool {
	return !strings.HasSuffix(s, ".") && len(s) <= maxDNSName-len(".a.") && IsDNSName(s)
}

// IsDNSDomain takes a name that ends with a dot, or none.
func IsDNSDomain(s string) bool { return s == "" || strings.HasSuffix(s, ".") && IsDNSName(s) }

func consistsOf(text, alphabet string) bool { return text != "" && strings.Trim(text, alphabet) == "" }
