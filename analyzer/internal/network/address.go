package network

import (
	"net/netip"
	"strings"

	"github.com/hotc-project/hotc/analyzer/internal/builtin"
	"github.com/hotc-project/hotc/analyzer/internal/property"
	"github.com/hotc-project/hotc/analyzer/rule"
	"github.com/hotc-project/hotc/internal/inspect"
	"github.com/hotc-project/hotc/internal/types/neutron"
	"github.com/hotc-project/hotc/ir"
)

var _ = builtin.Define(rule.Rule{
	Name:     neutron.RuleDuplicate,
	Summary:  "an IP or MAC address that two ports on one network ask for",
	Severity: ir.Error,
	Run:      findDuplicateAddresses,
})

func findDuplicateAddresses(pass *rule.Pass) {
	t := layout.Of(pass)
	var claims []property.Claim
	for _, p := range t.attachments {
		scope := t.networkOf(p)
		if scope.IsZero() {
			scope = p.subnet.Identity()
		}
		if ip := neutron.Address(p.address.Value); ip.IsValid() {
			claims = append(claims, property.Claim{Field: p.address, Of: ip.String(), Thing: scope})
		}
	}
	claims = append(claims, gatewayClaims(pass, t)...)
	for p := range property.Made(pass, neutron.Port) {
		if mac := p.Key("mac_address"); mac.Text() != "" {
			claims = append(claims, property.Claim{Field: mac, Of: strings.ToLower(mac.Text()), Thing: p.Key("network").Identity()})
		}
	}
	clashes := property.Clashes(claims)
	if clashes == nil {
		findDHCPAddresses(pass, t)
	}
	for _, c := range clashes {
		what, help := "the address "+c.String(), "give each its own address, or let Neutron choose"
		if c.Node.Type == neutron.RouterInterface {
			what = "the gateway address of subnet " + property.Describe(pass.Graph, c.Field)
			help = "an interface that names a subnet takes its gateway: choose another address, or give the interface a port"
		}
		property.ReportClash(pass, c, what, "Neutron gives it to the first, and the second fails", help)
	}
}

// gatewayClaims returns those of the router interfaces that name a subnet.
func gatewayClaims(pass *rule.Pass, t *topology) (claims []property.Claim) {
	for p := range property.Made(pass, neutron.RouterInterface) {
		named := p.Key("subnet")
		claim := property.Claim{Field: named, Of: "gateway", Thing: named.Identity()}
		if s := t.subnetAt[named.Referent()]; s != nil && s.layout.Gateway().IsValid() && s.network.Node != "" {
			claim.Of, claim.Thing = s.layout.Gateway().String(), s.network
		}
		claims = append(claims, claim)
	}
	return claims
}

// findDHCPAddresses finds those that Neutron's own port is likely to have: it takes the first of a new subnet's pool.
func findDHCPAddresses(pass *rule.Pass, t *topology) {
	type place struct {
		network inspect.Identity
		ip      netip.Addr
	}
	taken := map[place][]*subnet{}
	for _, s := range t.subnets {
		if at := (place{s.network, s.layout.FirstFree()}); s.layout.HasDHCP() == ir.Yes {
			taken[at] = append(taken[at], s)
		}
	}
	for _, p := range t.attachments {
		ip, network, named := neutron.Address(p.address.Value), p.network.Identity(), t.subnetOf(p)
		if named != nil {
			network = named.network
		}
		if !ip.Is4() || p.node.Type == neutron.FloatingIP || named == nil && (p.subnet.Filled() != ir.No || network.IsZero()) {
			continue
		}
		for _, s := range taken[place{network, ip}] {
			if named == nil || s == named {
				d := p.address.Findingf("%s is the first address that subnet %s gives out, which its DHCP port takes", p.address.Value, property.Name(s.Node))
				d.Effect = "the stack fails whenever that port comes first, as it always does with OVN"
				d = s.Key("cidr").Note(d, "the subnet's range").Helpf("choose a later address, or one outside allocation_pools")
				property.Report(pass, p.node, min(ir.Maybe, property.Together(p.node, s.Node)), d)
			}
		}
	}
}
