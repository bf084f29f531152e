package network

import (
	"net/netip"
	"slices"
	"strings"

	"github.com/hotc-project/hotc/analyzer/internal/builtin"
	"github.com/hotc-project/hotc/analyzer/internal/property"
	"github.com/hotc-project/hotc/analyzer/rule"
	"github.com/hotc-project/hotc/internal/schemas"
	"github.com/hotc-project/hotc/internal/types/neutron"
	"github.com/hotc-project/hotc/internal/types/nova"
	"github.com/hotc-project/hotc/ir"
)

var _ = builtin.Define(rule.Rule{
	Name:     "fixed-address",
	Summary:  "an address or a subnet that the port's network does not have",
	Severity: ir.Error,
	Run:      findBadAddresses,
})

var _ = builtin.Define(rule.Rule{
	Name:     "duplicate-address",
	Summary:  "an IP or MAC address that two ports on one network ask for",
	Severity: ir.Error,
	Run:      findDuplicateAddresses,
})

// subnetsSearched bounds the work for one port on a network with very many subnets.
const subnetsSearched = 256

func findBadAddresses(pass *rule.Pass) {
	t := layout.Of(pass)
	for _, p := range t.attachments {
		if s := t.subnetOf(p); s != nil {
			checkOnSubnet(pass, t, p, s)
		} else if network := t.newNetwork(p.network.Identity()); network != nil && t.allSubnets && p.subnet.Filled() == ir.No {
			checkOnNetwork(pass, p, network, t.onNetwork[p.network.Identity()])
		}
	}
}

func checkOnSubnet(pass *rule.Pass, t *topology, p attachment, s *subnet) {
	named, actual := t.newNetwork(p.network.Identity()), t.newNetwork(s.network)
	if named == nil || actual == nil || named == actual {
		checkAddress(pass, p, s)
		return
	}
	d := p.subnet.Findingf("subnet %s is on network %s, not on %s", property.Name(s.Node), property.Name(actual), property.Name(named))
	d = s.Key("network").Note(p.network.Note(d, "the network that is asked for"), "the subnet's network")
	refused(pass, p.node, d, "name a subnet and its own network")
}

func checkOnNetwork(pass *rule.Pass, p attachment, network *ir.Node, subnets []*subnet) {
	ip := address(p.address)
	if len(subnets) == 0 && (ip.IsValid() || schemas.Base(p.node.Type) == nova.Server && !hasPortOptions(p.node)) {
		d := p.network.Findingf("%s needs an address on %s, which has no subnet", property.Name(p.node), property.Name(network))
		d.Effect = "Heat accepts the stack, and it fails when the address is asked for"
		pass.Report(p.node, d.Also(network.Resource.NameSpan, "the network is made here").Helpf("add an %s to the network", neutron.Subnet))
		return
	}
	if !ip.IsValid() || len(subnets) > subnetsSearched {
		return
	}
	if i := slices.IndexFunc(subnets, func(s *subnet) bool { return !s.prefix.IsValid() || s.prefix.Contains(ip) }); i >= 0 {
		if subnets[i].Node.Exists == ir.Yes {
			checkAddress(pass, p, subnets[i])
		}
		return
	}
	d := p.address.Findingf("%s is in no subnet of network %s", p.address.Value, property.Name(network))
	for _, s := range subnets[:min(len(subnets), 4)] {
		d = s.Key("cidr").Note(d, "the range of %s", property.Name(s.Node))
	}
	refused(pass, p.node, d, "choose an address in a subnet's range")
}

// hasPortOptions reports whether Heat may make the server's port itself. Nova
// then does not ask that the network has a subnet.
func hasPortOptions(server *ir.Node) bool {
	return slices.ContainsFunc(server.Properties.Get("networks").Items(), func(nic ir.Value) bool {
		return !nic.Get("port_extra_properties").IsNull()
	})
}

func checkAddress(pass *rule.Pass, p attachment, s *subnet) {
	ip, cidr, mode := address(p.address), s.Key("cidr"), s.Key("ipv6_address_mode")
	switch {
	case !ip.IsValid() || !s.prefix.IsValid():
	case !s.isHost(ip):
		d := p.address.Findingf("%s is not a host address of subnet %s, which is %s", p.address.Value, property.Name(s.Node), cidr.Value)
		refused(pass, p.node, cidr.Note(d, "the subnet's range"), "choose an address in the range, other than its first and last")
	case (mode.Text() == "slaac" || mode.Text() == "dhcpv6-stateless") && !mayBeDerived(p, ip):
		d := p.address.Findingf("%s cannot be chosen, since subnet %s derives addresses from the MAC address", p.address.Value, property.Name(s.Node))
		refused(pass, p.node, mode.Note(d, "the mode is given here"), "leave the address out, or use dhcpv6-stateful")
	}
}

// mayBeDerived reports whether the address may be the port's own by EUI-64, or
// the port a router's. Neutron allows both on a subnet with automatic addresses.
func mayBeDerived(p attachment, ip netip.Addr) bool {
	bytes := ip.As16()
	return bytes[11] == 0xff && bytes[12] == 0xfe || p.node.Type == neutron.Router || property.Of(p.node).Key("device_owner").Filled() != ir.No
}

func findDuplicateAddresses(pass *rule.Pass) {
	t := layout.Of(pass)
	var claims []property.Claim
	for _, p := range t.attachments {
		scope := t.networkOf(p)
		if scope.IsZero() {
			scope = p.subnet.Identity()
		}
		if ip := address(p.address); ip.IsValid() {
			claims = append(claims, property.Claim{Field: p.address, Of: ip.String(), Thing: scope})
		}
	}
	claims = append(claims, gatewayClaims(pass, t)...)
	for p := range property.Made(pass, neutron.Port) {
		if mac := p.Key("mac_address"); mac.Text() != "" {
			claims = append(claims, property.Claim{Field: mac, Of: strings.ToLower(mac.Text()), Thing: p.Key("network").Identity()})
		}
	}
	for _, c := range property.Clashes(claims) {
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
		if s := t.subnetAt[named.Referent()]; s != nil && s.gateway().IsValid() && s.network.Node != "" {
			claim.Of, claim.Thing = s.gateway().String(), s.network
		}
		claims = append(claims, claim)
	}
	return claims
}
