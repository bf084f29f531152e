package manila

import (
	"encoding/binary"
	"math/bits"
	"net/netip"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/hotc-project/hotc/internal/types/accept"
	"github.com/hotc-project/hotc/ir"
)

func checkAccessRules(c *accept.Check) {
	rules, protocol := c.Key("access_rules").Elements(), c.Key("share_protocol")
	for _, rule := range rules {
		kind, to := rule.Key("access_type"), rule.Key("access_to")
		if problem := accessProblem(kind.Text(), to.Text()); problem != "" && to.IsKnown() {
			c.Refuse(to, "access_to has the value %s, which %s", to, problem)
		} else if usual := usualAccess[protocol.Text()]; usual != "" && kind.Truthy() && !strings.Contains(usual, kind.Text()) {
			c.Doubt(kind, "access to a share of the protocol %s is given by %s, and not by %s", protocol, usual, kind).Also(protocol, "the protocol is set here").
				Causes("the driver rejects the rule, and lets nobody in by it")
		}
	}
	for again, first := range accept.Repeats(rules, grantee) {
		c.Refuse(again.Key("access_to"), "%s has two rules for one client", c.Name(c.Resource)).
			Also(first.Key("access_to"), "the first is here").Helpf("keep one, with the access_level that you mean")
	}
}

// usualAccess has the types of access that Manila's drivers have for a protocol.
var usualAccess = map[string]string{"NFS": "ip or user", "CIFS": "user or ip", "CEPHFS": "cephx"}

func grantee(rule accept.Field) accept.Key {
	kind, to := rule.Get("access_type"), rule.Get("access_to")
	if network, ok := ipv4Network(to.Text()); ok && kind.Text() == "ip" {
		to = ir.String(network.String())
	}
	return accept.KeyOf(kind, to)
}

func accessProblem(kind, to string) string {
	const longestCommonName, shortestUser = 64, 4
	switch trimmed := strings.TrimSpace(to); kind {
	case "ip":
		return addressProblem(to)
	case "user":
		_, first := utf8.DecodeRuneInString(to) // Manila lets any character come first
		if length(to) < shortestUser || length(to) > longestText || strings.ContainsAny(to[first:], `"/\[]:;|=,+*?<>`) || strings.Trim(trimmed, " .|") == "" {
			return `is not a user's name of 4 to 255 characters without "/\[]:;|=,+*?<>`
		}
	case "cert":
		if trimmed == "" || length(trimmed) > longestCommonName {
			return "is not a common name of 1 to 64 characters"
		}
	case "cephx":
		if trimmed == "" || strings.ContainsFunc(to, func(r rune) bool { return r == '.' || r > unicode.MaxASCII }) {
			return "is not a Ceph id: that is ASCII with no dot, and is written without \"client.\""
		}
	}
	return ""
}

func addressProblem(text string) string {
	address, _, _ := strings.Cut(text, "/")
	if ip, err := netip.ParseAddr(address); err == nil && ip.Is6() {
		return "is IPv6, and Heat asks for a microversion of Manila that has only IPv4"
	}
	switch network, ok := ipv4Network(text); {
	case !ok:
		return "is not one IPv4 address or range"
	case network != network.Masked():
		return "has bits set beyond its prefix length"
	}
	return ""
}

// ipv4Network reads an address with a prefix length, a mask, an inverted mask or none, as Python's ipaddress does.
func ipv4Network(text string) (netip.Prefix, bool) {
	address, suffix, found := strings.Cut(text, "/")
	ip, err := netip.ParseAddr(address)
	ones := 32
	if mask, maskErr := netip.ParseAddr(suffix); maskErr == nil && mask.Is4() {
		ones = maskLength(binary.BigEndian.Uint32(mask.AsSlice()))
	} else if n, numberErr := strconv.ParseUint(suffix, 10, 8); numberErr == nil {
		ones = int(n)
	} else if found {
		ones = -1
	}
	network := netip.PrefixFrom(ip, ones)
	return network, err == nil && ip.Is4() && network.IsValid()
}

func maskLength(mask uint32) int {
	for _, m := range []uint32{mask, ^mask} {
		if ones := bits.LeadingZeros32(^m); ones == bits.OnesCount32(m) {
			return ones
		}
	}
	return -1
}
