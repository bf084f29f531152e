package neutron

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hotc-project/hotc/internal/python"
	"github.com/hotc-project/hotc/internal/types/accept"
	"github.com/hotc-project/hotc/ir"
)

var (
	_ = defineChecks(SecurityGroup, GroupRequest, checkFilters)
	_ = defineChecks(SecurityGroupRule, RuleRequest, accept.LookedUp("security_group", "remote_group"), checkFilters, checkFilterIsNew)
)

// A Filter is one rule of a security group, as Heat sends it.
type Filter struct {
	accept.Field
	Group, RemoteGroup, RemotePrefix accept.Field
}

// Filters returns the rules inside a group, or the one that a resource is.
func Filters(properties accept.Field) (all []Filter) {
	if p := properties; p.Resource.Type == SecurityGroupRule {
		return []Filter{{p, p.Key("security_group"), p.Key("remote_group"), p.Key("remote_ip_prefix")}}
	}
	for _, r := range properties.Key("rules").Elements() {
		f := Filter{Field: r, Group: self(properties)}
		switch r.Get("remote_mode").Text() {
		case "remote_ip_prefix":
			f.RemotePrefix = r.Key("remote_ip_prefix")
		case "remote_group_id":
			if f.RemoteGroup = r.Key("remote_group_id"); filled(f.RemoteGroup) == ir.No {
				f.RemoteGroup = f.Group
			}
		default:
			f.RemoteGroup = r.Key("remote_mode") // not known
		}
		all = append(all, f)
	}
	return all
}

// Protocol gives one spelling for a rule's protocol, and "" for all of them. Neutron
// itself respells ICMP over IPv6, and releases after Zed store "any" as no protocol.
func Protocol(rule ir.Value) string {
	protocol := strings.ToLower(rule.Get("protocol").Text())
	switch protocol = cmp.Or(protocolNames[protocol], protocol); {
	case protocol == "any":
		return ""
	case protocol == "icmp" && rule.Get("ethertype").Text() == "IPv6":
		return "ipv6-icmp"
	}
	return protocol
}

var protocolNames = map[string]string{
	"1": "icmp", "6": "tcp", "17": "udp", "33": "dccp", "41": "ipv6-encap", "43": "ipv6-route", "44": "ipv6-frag", "58": "ipv6-icmp", "icmpv6": "ipv6-icmp",
	"59": "ipv6-nonxt", "60": "ipv6-opts", "132": "sctp", "136": "udplite",
}

// Ports returns the range. Neutron takes the full range for none, before it checks anything.
func (f Filter) Ports() (low, high accept.Field) {
	low, high = f.Key("port_range_min"), f.Key("port_range_max")
	if low.Int() == 1 && high.Int() == 65535 {
		return field{}, field{}
	}
	return low, high
}

// Signature is equal for rules of a group that Neutron takes for the same. It is "" if that is not known.
func (f Filter) Signature() accept.Key {
	low, high := f.Ports()
	prefix := f.RemotePrefix.Value
	if slices.Contains([]string{"", "0.0.0.0/0", "::/0"}, prefix.Text()) && prefix.IsKnown() {
		prefix = ir.Null()
	}
	if !f.Get("protocol").IsKnown() || f.IsPoisoned() {
		return ""
	}
	return accept.KeyOf(f.Get("direction"), f.Get("ethertype"), ir.String(Protocol(f.Value)), low.Value, high.Value, prefix, f.RemoteGroup.Value)
}

func badFilter(c *accept.Check, at field, format string, args ...any) *accept.Objection {
	return c.Refuse(at, format, args...).Under(RuleFilter)
}

func checkFilters(c *accept.Check) {
	for _, f := range Filters(c.Field) {
		if f.Kind() == ir.MapKind && checkProtocol(c, f) {
			checkPorts(c, f)
			checkEthertype(c, f)
		}
	}
}

// checkProtocol reports whether Neutron may know the protocol.
func checkProtocol(c *accept.Check, f Filter) bool {
	const forAll = "leave protocol out to allow every protocol"
	protocol := f.Key("protocol")
	name := strings.ToLower(protocol.Text())
	switch number, isNumber := python.ParseInt(name); {
	case protocol.Kind() != ir.StringKind, name == "tcp", name == "udp", name == "icmp", isNumber && number.Int() >= 0 && number.Int() <= 255:
		return true
	case name == "any" && c.Since("2025.1") != ir.Yes:
		refused := max(ir.TruthOf(c.Since("2024.2") == ir.No), ir.Maybe)
		c.Object(refused, protocol, "the protocol %s is known only to newer releases", protocol).Under(RuleFilter).Helpf(forAll)
		return refused != ir.Yes
	case name == "any" || facts.Check("protocol", ir.String(name)) == nil:
		return true
	}
	badFilter(c, protocol, "Neutron knows no protocol %s", protocol).Helpf("use a name such as tcp or a number up to 255, or %s", forAll)
	return false
}

func checkPorts(c *accept.Check, f Filter) {
	low, high := f.Ports()
	given := low
	if !low.IsNumber() {
		given = high
	}
	switch protocol := Protocol(f.Value); {
	case !given.IsNumber() || f.Get("protocol").IsHole():
	case slices.Contains([]string{"tcp", "udp", "sctp", "dccp", "udplite"}, protocol):
		checkPortRange(c, f, low, high, given)
	case low.IsHole() || high.IsHole(): // it may turn out the full range
	case protocol == "":
		badFilter(c, given, "the rule has ports but no protocol").Helpf("set protocol to tcp or udp")
	case protocol != "icmp" && protocol != "ipv6-icmp":
		badFilter(c, given, "protocol %s has no ports", f.Get("protocol")).Helpf("remove port_range_min and port_range_max")
	case low.IsNull():
		badFilter(c, high, "the rule has an ICMP code but no type").Helpf("give the type as port_range_min")
	case max(low.Int(), high.Int()) > 255:
		badFilter(c, given, "for ICMP the port range is a type and a code, which go up to 255").Helpf("remove the range to allow all of ICMP")
	}
}

func checkPortRange(c *accept.Check, f Filter, low, high, given field) {
	switch {
	case given.Int() == 0:
		o := badFilter(c, given, "a rule for %s cannot have port 0", f.Get("protocol")).Helpf("start at 1, or leave the range out to allow every port")
		if high.Int() > 0 {
			o.Rewrites("0", "1")
		}
	case low.IsNull() || high.IsNull():
		badFilter(c, given, "the rule has only one end of its port range").Helpf("set both port_range_min and port_range_max")
	case low.IsNumber() && high.IsNumber() && low.Int() > high.Int():
		badFilter(c, low, "the port range %s to %s ends before it starts", low, high).Also(high, "the end").Helpf("swap port_range_min and port_range_max")
	}
}

func checkEthertype(c *accept.Check, f Filter) {
	ethertype, ip := f.Key("ethertype"), startOf(f.RemotePrefix)
	switch actual := map[int64]string{4: "IPv4", 6: "IPv6"}[version(ip)]; {
	case ethertype.Text() == "":
	case ip.IsValid() && ethertype.Text() != actual:
		badFilter(c, f.RemotePrefix, "%s is an %s range, but the rule's ethertype is %s", f.RemotePrefix, actual, ethertype).Helpf("set ethertype to %s", actual)
	case ethertype.Text() == "IPv4" && strings.HasPrefix(Protocol(f.Value), "ipv6-"):
		badFilter(c, f.Key("protocol"), "protocol %s is part of IPv6, but the rule's ethertype is IPv4", f.Get("protocol")).Helpf("set ethertype to IPv6")
	}
}

func (f Filter) key() accept.Key {
	if group, signature := keyOf(f.Group), f.Signature(); group != "" && signature != "" {
		return group + signature
	}
	return ""
}

func filtersOf(typeName string) *accept.Index {
	return &accept.Index{Types: []string{typeName}, Enter: func(_ *accept.Stack, p field, file func(accept.Key, field)) {
		for _, f := range Filters(p) {
			file(f.key(), f.Field)
		}
	}}
}

// A group's own rules come first, wherever it stands in the template.
var filterIndexes = []*accept.Index{filtersOf(SecurityGroup), filtersOf(SecurityGroupRule)}

// checkFilterIsNew is only for rules that are resources: within a group, Heat ignores Neutron's answer that a rule exists.
func checkFilterIsNew(c *accept.Check) {
	f := Filters(c.Field)[0]
	for _, index := range filterIndexes {
		if other, taken := c.Taken(index, f.key()); taken {
			badFilter(c, c.Field, "security group %s has the same rule already", describe(c.Stack, f.Group, SecurityGroup)).
				Also(other, "the first is here").Helpf("keep one of them")
			return
		}
	}
}
