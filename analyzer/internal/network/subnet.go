package network

import (
	"net/netip"
	"slices"
	"strings"

	"github.com/hotc-project/hotc/analyzer/internal/builtin"
	"github.com/hotc-project/hotc/analyzer/internal/property"
	"github.com/hotc-project/hotc/analyzer/rule"
	"github.com/hotc-project/hotc/internal/types/neutron"
	"github.com/hotc-project/hotc/ir"
)

var _ = builtin.Define(rule.Rule{
	Name:     "subnet-layout",
	Summary:  "a subnet whose range, gateway, pools and IP version do not fit together",
	Severity: ir.Error,
	Run:      findBadSubnets,
})

func findBadSubnets(pass *rule.Pass) {
	t := layout.Of(pass)
	for _, s := range t.subnets {
		if s.prefix.IsValid() && checkVersions(pass, s) && checkRange(pass, s) {
			checkPools(pass, s)
		}
	}
	for p := range property.Made(pass, neutron.RouterInterface) {
		s := t.subnetAt[p.Get("subnet").Referent()]
		// A subnet from a pool gets a gateway whatever it asks for.
		if s == nil || !hasNoValueSpecs(s.Field) || !s.Get("subnetpool").IsNull() {
			continue
		}
		if gateway := s.Key("gateway_ip"); gateway.Kind() == ir.StringKind && !gateway.Truthy() {
			d := p.Key("subnet").Findingf("a router cannot join %s, which has no gateway", property.Name(s.Node))
			refused(pass, p.Node, gateway.Note(d, "an empty or null gateway_ip turns the gateway off"),
				"leave gateway_ip out, or give the interface a port in place of the subnet")
		}
	}
}

func version(ip netip.Addr) int64 {
	if ip.Is4() {
		return 4
	}
	return 6
}

// checkVersions reports whether all addresses are of the subnet's IP version.
func checkVersions(pass *rule.Pass, s *subnet) bool {
	cidr, declared, actual := s.Key("cidr"), s.Key("ip_version"), version(s.prefix.Addr())
	if declared.IsNumber() && declared.Int() != actual {
		d := cidr.Findingf("cidr %s is an IPv%d range, but ip_version is %s", cidr.Value, actual, declared.Value)
		if declared.Trail() != nil {
			d = declared.Note(d, "the version is given here")
		}
		refused(pass, s.Node, d, "set ip_version to "+ir.Int(actual).String())
		return false
	}
	fields := append(s.Key("dns_nameservers").Elements(), s.Key("gateway_ip"))
	for _, route := range s.Key("host_routes").Elements() {
		fields = append(fields, route.Key("destination"), route.Key("nexthop"))
	}
	for _, f := range fields {
		text, _, _ := strings.Cut(f.Text(), "/")
		if ip, err := netip.ParseAddr(text); err == nil && version(ip) != actual {
			d := f.Findingf("%s %s is IPv%d, in an IPv%d subnet", f.Label(), f.Value, version(ip), actual)
			refused(pass, s.Node, cidr.Note(d, "the subnet's range"), "use an address of the subnet's IP version")
			return false
		}
	}
	return true
}

// checkRange reports whether the range can hold the gateway and a DHCP server.
func checkRange(pass *rule.Pass, s *subnet) bool {
	cidr, gateway := s.Key("cidr"), s.Key("gateway_ip")
	switch ip := address(gateway); {
	case s.Get("enable_dhcp").Bool() && s.prefix.Addr().BitLen()-s.prefix.Bits() < 2:
		refused(pass, s.Node, cidr.Findingf("cidr %s is too small for DHCP", cidr.Value), "use a larger range, or set enable_dhcp to false")
	case s.prefix.Contains(ip) && !s.isHost(ip):
		d := gateway.Findingf("gateway_ip %s is the network or broadcast address of %s", gateway.Value, cidr.Value)
		refused(pass, s.Node, cidr.Note(d, "the subnet's range"), "use a host's address, or leave gateway_ip out")
	default:
		return true
	}
	return false
}

type pool struct {
	property.Field
	start, end netip.Addr
}

func (p pool) String() string { return p.Get("start").String() + " to " + p.Get("end").String() }

func checkPools(pass *rule.Pass, s *subnet) {
	var pools []pool
	for _, f := range s.Key("allocation_pools").Elements() {
		if p := (pool{f, address(f.Key("start")), address(f.Key("end"))}); p.start.IsValid() && p.end.IsValid() {
			if !checkPool(pass, s, p) {
				return
			}
			pools = append(pools, p)
		}
	}
	slices.SortStableFunc(pools, func(a, b pool) int { return a.start.Compare(b.start) })
	for i := 1; i < len(pools); i++ {
		if before, p := pools[i-1], pools[i]; !before.end.Less(p.start) {
			d := p.Findingf("the allocation pools %s and %s overlap", before, p)
			refused(pass, s.Node, before.Note(d, "the other pool"), "join them, or move one")
			return
		}
	}
}

// checkPool reports whether one pool is sound.
func checkPool(pass *rule.Pass, s *subnet, p pool) bool {
	cidr, gateway := s.Key("cidr"), s.gateway()
	for _, bound := range []property.Field{p.Key("start"), p.Key("end")} {
		if ip := address(bound); !s.isHost(ip) || ip.Is6() && ip == s.prefix.Addr() {
			d := bound.Findingf("the allocation pool %s reaches outside the host addresses of %s", p, cidr.Value)
			refused(pass, s.Node, cidr.Note(d, "the subnet's range"), "move the pool into the range, or leave allocation_pools out")
			return false
		}
	}
	switch given := s.Key("gateway_ip"); {
	case p.end.Less(p.start):
		refused(pass, s.Node, p.Findingf("the allocation pool %s ends before it starts", p), "swap start and end")
	case !gateway.IsValid() || gateway.Less(p.start) || p.end.Less(gateway):
		return true
	case given.IsNull():
		d := p.Key("start").Findingf("the allocation pool %s contains the gateway, which by default is the first host address", p)
		refused(pass, s.Node, cidr.Note(d, "the subnet's range"), "start the pool one address later, or set gateway_ip")
	default:
		d := p.Key("start").Findingf("the allocation pool %s contains the gateway %s", p, given.Value)
		refused(pass, s.Node, given.Note(d, "the gateway"), "move the gateway or the pool")
	}
	return false
}
