package network

import (
	"cmp"
	"fmt"
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"github.com/hotc-project/hotc/analyzer/internal/builtin"
	"github.com/hotc-project/hotc/analyzer/internal/edit"
	"github.com/hotc-project/hotc/analyzer/internal/property"
	"github.com/hotc-project/hotc/analyzer/rule"
	"github.com/hotc-project/hotc/internal/types/neutron"
	"github.com/hotc-project/hotc/ir"
)

var _ = builtin.Define(rule.Rule{
	Name:     "security-group-rule",
	Summary:  "a security group rule that Neutron refuses",
	Severity: ir.Error,
	Run:      findBadRules,
})

var _ = builtin.Define(rule.Rule{
	Name:     "ignored-remote",
	Summary:  "a security group rule whose remote_mode drops the remote that it names",
	Severity: ir.Warning,
	Run:      findIgnoredRemotes,
})

// A filter is one rule of a security group, as Heat sends it.
type filter struct {
	property.Field
	group, remoteGroup property.Field
	remotePrefix       property.Field
}

// filters returns the rules inside groups, then those that are resources.
func filters(pass *rule.Pass) (all []filter) {
	for p := range property.Made(pass, neutron.SecurityGroup) {
		for _, r := range p.Key("rules").Elements() {
			f := filter{Field: r, group: property.Field{Value: ir.Reference(p.Node.Address)}}
			switch r.Get("remote_mode").Text() {
			case "remote_ip_prefix":
				f.remotePrefix = r.Key("remote_ip_prefix")
			case "remote_group_id":
				if f.remoteGroup = r.Key("remote_group_id"); f.remoteGroup.Filled() == ir.No {
					f.remoteGroup = f.group
				}
			default:
				f.remoteGroup = r.Key("remote_mode") // not known
			}
			all = append(all, f)
		}
	}
	for p := range property.Made(pass, neutron.SecurityGroupRule) {
		all = append(all, filter{p, p.Key("security_group"), p.Key("remote_group"), p.Key("remote_ip_prefix")})
	}
	return all
}

func findBadRules(pass *rule.Pass) {
	all := filters(pass)
	for _, f := range all {
		if f.Kind() == ir.MapKind && !f.IsPoisoned() {
			checkPorts(pass, f)
			checkEthertype(pass, f)
		}
	}
	if len(all) > 0 && all[len(all)-1].Node.Type == neutron.SecurityGroupRule {
		findDuplicateRules(pass, all)
	}
}

// protocol returns the name of a protocol that may be given by number.
func (f filter) protocol() string {
	name := strings.ToLower(f.Get("protocol").Text())
	return cmp.Or(protocolNames[name], name)
}

var protocolNames = map[string]string{
	"1": "icmp", "6": "tcp", "17": "udp", "33": "dccp", "58": "ipv6-icmp", "icmpv6": "ipv6-icmp", "132": "sctp", "136": "udplite",
}

// ports returns the range. Neutron takes the full range for none, before it checks anything.
func (f filter) ports() (low, high property.Field) {
	low, high = f.Key("port_range_min"), f.Key("port_range_max")
	if low.Int() == 1 && high.Int() == 65535 {
		return property.Field{}, property.Field{}
	}
	return low, high
}

func checkPorts(pass *rule.Pass, f filter) {
	low, high := f.ports()
	given := low
	if !low.IsNumber() {
		given = high
	}
	switch protocol := f.protocol(); {
	case !given.IsNumber() || f.Get("protocol").IsHole():
	case slices.Contains([]string{"tcp", "udp", "sctp", "dccp", "udplite"}, protocol):
		checkPortRange(pass, f, low, high, given)
	case low.IsHole() || high.IsHole(): // it may turn out the full range
	case protocol == "":
		refused(pass, f.Node, given.Findingf("the rule has ports but no protocol"), "set protocol to tcp or udp")
	case protocol != "icmp" && protocol != "ipv6-icmp":
		refused(pass, f.Node, given.Findingf("protocol %s has no ports", f.Get("protocol")), "remove port_range_min and port_range_max")
	case low.IsNull():
		refused(pass, f.Node, high.Findingf("the rule has an ICMP code but no type"), "give the type as port_range_min")
	case max(low.Int(), high.Int()) > 255:
		refused(pass, f.Node, given.Findingf("for ICMP the port range is a type and a code, which go up to 255"), "remove the range to allow all of ICMP")
	}
}

func checkPortRange(pass *rule.Pass, f filter, low, high, given property.Field) {
	switch {
	case given.Int() == 0:
		d := given.Findingf("a rule for %s cannot have port 0", f.Get("protocol"))
		if given.Place().Text() == "0" && high.Int() > 0 {
			d.Edits = []ir.Edit{{Span: given.Place(), Text: "1"}}
		}
		refused(pass, f.Node, d, "start at 1, or leave the range out to allow every port")
	case low.IsNull() || high.IsNull():
		refused(pass, f.Node, given.Findingf("the rule has only one end of its port range"), "set both port_range_min and port_range_max")
	case f.Node.Type == neutron.SecurityGroup && low.IsNumber() && high.IsNumber() && low.Int() > high.Int(): // Heat checks the other type
		d := low.Findingf("the port range %s to %s ends before it starts", low.Value, high.Value)
		refused(pass, f.Node, high.Note(d, "the end"), "swap port_range_min and port_range_max")
	}
}

func checkEthertype(pass *rule.Pass, f filter) {
	ethertype := f.Key("ethertype")
	text, _, _ := strings.Cut(f.remotePrefix.Text(), "/")
	ip, err := netip.ParseAddr(text)
	switch actual := "IPv" + strconv.FormatInt(version(ip), 10); {
	case ethertype.Text() == "":
	case err == nil && ethertype.Text() != actual:
		d := f.remotePrefix.Findingf("%s is an %s range, but the rule's ethertype is %s", f.remotePrefix.Value, actual, ethertype.Value)
		refused(pass, f.Node, d, "set ethertype to "+actual)
	case ethertype.Text() == "IPv4" && strings.HasPrefix(f.protocol(), "ipv6-"):
		d := f.Key("protocol").Findingf("protocol %s is part of IPv6, but the rule's ethertype is IPv4", f.Get("protocol"))
		refused(pass, f.Node, d, "set ethertype to IPv6")
	}
}

// signature is equal for rules that Neutron takes for the same. It is "" if that is not known.
func (f filter) signature() string {
	low, high := f.ports()
	direction, ethertype, remote := f.Get("direction"), f.Get("ethertype"), f.remoteGroup.Identity()
	if !ir.List(direction, ethertype, f.Get("protocol"), low.Value, high.Value, f.remotePrefix.Value).IsKnown() ||
		f.remoteGroup.Kind() == ir.UnknownKind || f.IsPoisoned() {
		return ""
	}
	prefix := f.remotePrefix.Text()
	if prefix == "0.0.0.0/0" || prefix == "::/0" {
		prefix = ""
	}
	return fmt.Sprintf("%q", []string{
		direction.Text(), ethertype.Text(), f.protocol(), low.PythonText(), high.PythonText(), prefix, string(remote.Node), remote.Text,
	})
}

// findDuplicateRules reports only rules that are resources: within a group, Heat
// ignores Neutron's answer that a rule exists.
func findDuplicateRules(pass *rule.Pass, all []filter) {
	var claims []property.Claim
	for _, f := range all {
		if signature := f.signature(); signature != "" {
			claims = append(claims, property.Claim{Field: f.Field, Of: signature, Thing: f.group.Identity()})
		}
	}
	for _, c := range property.Clashes(claims) {
		if c.Node.Type == neutron.SecurityGroupRule {
			property.ReportClash(pass, c, "the same rule in security group "+property.Describe(pass.Graph, c.Key("security_group")),
				"Neutron refuses a rule that the group has already", "keep one of them")
		}
	}
}

func findIgnoredRemotes(pass *rule.Pass) {
	for p := range property.Made(pass, neutron.SecurityGroup) {
		for _, r := range p.Key("rules").Elements() {
			group, prefix := r.Key("remote_group_id"), r.Key("remote_ip_prefix")
			switch mode := r.Get("remote_mode").Text(); {
			case mode == "remote_ip_prefix" && (group.Filled() == ir.Yes || group.Filled() == ir.Maybe && prefix.IsNull() && r.Get("remote_mode").Trail() == nil):
				d := group.Findingf("remote_group_id is ignored without remote_mode: remote_group_id")
				if d.Effect = "only remote_ip_prefix limits the rule"; prefix.Filled() == ir.No {
					d.Effect = "the rule applies to every address"
					d.Edits = addMode(r)
				}
				pass.Report(p.Node, d.Helpf("add remote_mode: remote_group_id"))
			case mode == "remote_group_id" && prefix.Filled() == ir.Yes && prefix.Text() != "0.0.0.0/0":
				d := prefix.Findingf("remote_ip_prefix is ignored with remote_mode: remote_group_id")
				d.Effect = "the rule applies to the group's ports, not to these addresses"
				pass.Report(p.Node, d.Helpf("remove one of them, or write two rules"))
			}
		}
	}
}

// addMode returns the edit that puts remote_mode before remote_group_id, in a
// rule that is written out in YAML's block style.
func addMode(r property.Field) []ir.Edit {
	e, exact := r.Written()
	pair := e.Pair("remote_group_id")
	if !exact || pair == nil || e.Pair("remote_mode") != nil || strings.HasPrefix(e.Span.Text(), "{") || !e.Span.Contains(pair.KeySpan) {
		return nil
	}
	return edit.Before(pair.KeySpan, "remote_mode: remote_group_id")
}
