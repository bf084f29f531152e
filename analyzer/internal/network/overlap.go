package network

import (
	"cmp"
	"net/netip"
	"slices"

	"github.com/hotc-project/hotc/analyzer/internal/builtin"
	"github.com/hotc-project/hotc/analyzer/internal/property"
	"github.com/hotc-project/hotc/analyzer/rule"
	"github.com/hotc-project/hotc/internal/inspect"
	"github.com/hotc-project/hotc/internal/types/neutron"
	"github.com/hotc-project/hotc/ir"
)

var _ = builtin.Define(rule.Rule{
	Name:     "subnet-overlap",
	Summary:  "subnets with overlapping ranges on one network or one router",
	Severity: ir.Error,
	Run:      findOverlaps,
})

// A member is a subnet that some node puts on a network or a router.
type member struct {
	*subnet
	by   *ir.Node
	host property.Field
}

func findOverlaps(pass *rule.Pass) {
	t := layout.Of(pass)
	var onNetworks, onRouters []member
	for _, s := range t.subnets {
		onNetworks = append(onNetworks, member{s, s.Node, s.Key("network")})
	}
	for p := range property.Made(pass, neutron.RouterInterface) {
		if s := t.subnetAt[p.Get("subnet").Referent()]; s != nil {
			onRouters = append(onRouters, member{s, p.Node, p.Key("router")})
		}
	}
	overlaps(onNetworks, func(a, b member) { reportOverlap(pass, a, b, "network") })
	overlaps(onRouters, func(a, b member) {
		if a.subnet != b.subnet && a.network != b.network { // else it is reported elsewhere
			reportOverlap(pass, a, b, "router")
		}
	})
}

// overlaps finds the members that lie within another on the same host. Two
// ranges overlap only if one holds the other, so it looks up each shorter prefix.
func overlaps(members []member, found func(outer, inner member)) {
	type key struct {
		host   inspect.Identity
		prefix netip.Prefix
	}
	members = slices.DeleteFunc(members, func(m member) bool { return !m.prefix.IsValid() || m.host.Identity().IsZero() })
	slices.SortStableFunc(members, func(a, b member) int { return cmp.Compare(a.prefix.Bits(), b.prefix.Bits()) })
	seen := map[key]member{}
	var lengths []int
	for _, m := range members {
		host := m.host.Identity()
		lengths = slices.Compact(append(lengths, m.prefix.Bits()))
		for _, bits := range lengths {
			outer, ok := seen[key{host, netip.PrefixFrom(m.prefix.Addr(), bits).Masked()}]
			if ok && property.Together(outer.by, m.by) != ir.No {
				found(outer, m)
				break
			}
		}
		if _, taken := seen[key{host, m.prefix}]; !taken {
			seen[key{host, m.prefix}] = m
		}
	}
}

func reportOverlap(pass *rule.Pass, outer, inner member, hostKind string) {
	cidr, other := inner.Key("cidr"), outer.Key("cidr")
	d := cidr.Findingf("%s overlaps %s, and both are on the %s %s", cidr.Value, other.Value, hostKind, property.Describe(pass.Graph, inner.host))
	if other.Place() != d.Span {
		d = other.Note(d, "the range of %s", property.Name(outer.Node))
	} else if first, _ := property.Branches(outer.by, inner.by); first.Stack.Module == nil {
		d = d.Also(first.Stack.Parent.Resource.NameSpan, "each member of this group makes the subnet")
	} else {
		d = d.Also(first.Resource.NameSpan, "%s makes the other subnet", property.Name(first))
	}
	if property.Together(outer.by, inner.by) != ir.Yes {
		d = d.AtMost(ir.Warning)
	}
	refused(pass, inner.by, inner.host.Note(d, "it is put on the %s here", hostKind), "give each subnet a range of its own")
}
