package network

import (
	"net/netip"
	"slices"

	"github.com/hotc-project/hotc/analyzer/internal/builtin"
	"github.com/hotc-project/hotc/analyzer/internal/property"
	"github.com/hotc-project/hotc/analyzer/rule"
	"github.com/hotc-project/hotc/internal/inspect"
	"github.com/hotc-project/hotc/internal/types/neutron"
	"github.com/hotc-project/hotc/internal/types/nova"
	"github.com/hotc-project/hotc/ir"
)

var _ = builtin.Define(rule.Rule{
	Name:     "no-dhcp",
	Summary:  "a server with no DHCP and no config drive, which cannot fetch its key or its user data",
	Severity: ir.Warning,
	Run:      findUnconfigured,
})

var _ = builtin.Define(rule.Rule{
	Name:     "off-link-gateway",
	Summary:  "a subnet's gateway or next hop that is outside its range",
	Severity: ir.Warning,
	Run:      findOffLink,
})

func findUnconfigured(pass *rule.Pass) {
	t := layout.Of(pass)
	if !slices.ContainsFunc(t.subnets, func(s *subnet) bool { return s.layout.HasDHCP() == ir.No }) {
		return
	}
	mayHaveDHCP := map[inspect.Identity]bool{} // by network
	for _, s := range t.subnets {
		mayHaveDHCP[s.network] = mayHaveDHCP[s.network] || s.layout.HasDHCP() != ir.No
	}
	for p := range property.Made(pass, nova.Server) {
		if p.Key("config_drive").Filled() != ir.No || p.Key("key_name").Filled() == ir.No && p.Key("user_data").Filled() == ir.No {
			continue
		}
		if s := t.withoutDHCP(p, mayHaveDHCP); s != nil {
			d := p.Key("networks").Findingf("%s has no config drive, and none of its subnets has DHCP", property.Name(p.Node))
			d.Effect = "the guest gets no address, so it never fetches its key or its user data"
			d = setting(s.Field, "enable_dhcp").Note(d, "DHCP is turned off here").Also(p.Place(), "the server is made here")
			pass.Report(p.Node, d.Helpf("set config_drive to true"))
		}
	}
}

// withoutDHCP returns one of a server's subnets, if it is certain that none has DHCP.
func (t *topology) withoutDHCP(server property.Field, mayHaveDHCP map[inspect.Identity]bool) (one *subnet) {
	attachments := slices.Clone(t.attachmentsOf[server.Node.Address])
	for _, nic := range server.Key("networks").Elements() {
		if port := nic.Key("port"); port.Filled() != ir.No {
			if t.attachmentsOf[port.Referent()] == nil {
				return nil
			}
			attachments = append(attachments, t.attachmentsOf[port.Referent()]...)
		}
	}
	for _, p := range attachments {
		network := p.network.Identity()
		switch one = t.subnetOf(p); {
		case one != nil && one.layout.HasDHCP() == ir.No:
		case p.subnet.Filled() != ir.No, !t.allSubnets, t.newNetwork(network) == nil, t.onNetwork[network] == nil, mayHaveDHCP[network]:
			return nil
		default:
			one = t.onNetwork[network][0]
		}
	}
	return one
}

func findOffLink(pass *rule.Pass) {
	t := layout.Of(pass)
	onLink := map[way]bool{}
	for _, s := range t.subnets {
		onLink[way{s.network, s.layout.Prefix}] = !s.network.IsZero()
	}
	for _, s := range t.subnets {
		var hops []property.Field
		// Neutron refuses an interface on such a subnet, which is reported. One that hands out single addresses is meant so.
		if len(t.interfaces[s.network]) == 0 && s.layout.Prefix.Bits() < 29 {
			hops = append(hops, setting(s.Field, "gateway_ip"))
		}
		for _, route := range setting(s.Field, "host_routes").Elements() {
			hops = append(hops, route.Key("nexthop"))
		}
		for _, hop := range hops {
			if ip := neutron.Address(hop.Value); ip.Is4() && !ip.IsUnspecified() && s.layout.Prefix.Addr().Is4() && isOffLink(s, ip, onLink) {
				d := hop.Findingf("%s %s is outside the subnet's range %s", hop.Label(), hop.Value, setting(s.Field, "cidr").Value)
				d.Effect = "Neutron accepts it, and guests cannot reach it"
				pass.Report(s.Node, setting(s.Field, "cidr").Note(d, "the subnet's range").Helpf("use an address in the range"))
			}
		}
	}
}

// isOffLink allows for the other subnets of the network, which guests reach directly.
func isOffLink(s *subnet, ip netip.Addr, onLink map[way]bool) bool {
	for prefix := range neutron.Around(ip) {
		if prefix == s.layout.Prefix || onLink[way{s.network, prefix}] {
			return false
		}
	}
	return !onLink[way{at: s.network}] // one whose range is not known
}
