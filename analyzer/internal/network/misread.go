package network

import (
	"net/netip"

	"github.com/hotc-project/hotc/analyzer/internal/builtin"
	"github.com/hotc-project/hotc/analyzer/internal/property"
	"github.com/hotc-project/hotc/analyzer/rule"
	"github.com/hotc-project/hotc/internal/types/neutron"
	"github.com/hotc-project/hotc/ir"
)

var _ = builtin.Define(rule.Rule{
	Name:     "misread-rule",
	Summary:  "a security group rule that matches far more or far less than it seems to",
	Severity: ir.Warning,
	Run:      findMisreadRules,
})

func findMisreadRules(pass *rule.Pass) {
	for p := range property.Made(pass, neutron.SecurityGroup, neutron.SecurityGroupRule) {
		for _, f := range neutron.Filters(property.ForChecks(p)) {
			checkRemoteLength(pass, p.Node, f)
			checkICMPCode(pass, p.Node, f)
		}
	}
}

func checkRemoteLength(pass *rule.Pass, n *ir.Node, f neutron.Filter) {
	const thisNetwork = 8 // no host has an address in 0.0.0.0/8
	remote := property.FieldOf(n, f.RemotePrefix)
	// A host that asks for an address has none yet, and an egress rule to nowhere is a way to allow nothing.
	needsHosts := f.Get("direction").Text() == "ingress" && f.Get("protocol").IsKnown() && neutron.Protocol(f.Value) != "udp"
	switch prefix, err := netip.ParsePrefix(remote.Text()); {
	case err != nil:
	case prefix.Bits() == 0 && !prefix.Addr().IsUnspecified():
		d := remote.Findingf("%s is every address, since its prefix length is 0", remote.Value)
		d.Effect = "the address before the slash does not limit the rule"
		pass.Report(n, d.Helpf("give the length of the network, or /%d for one host", prefix.Addr().BitLen()))
	case needsHosts && prefix.Addr() == netip.IPv4Unspecified() && prefix.Bits() >= thisNetwork:
		d := remote.Findingf("no host has an address in %s", remote.Value)
		d.Effect = "the rule lets nobody in"
		pass.Report(n, d.Helpf("write 0.0.0.0/0 for every address"))
	}
}

func checkICMPCode(pass *rule.Pass, n *ir.Node, f neutron.Filter) {
	const lastAssigned, highest = 16, 255 // Neutron refuses a higher one
	protocol := neutron.Protocol(f.Value)
	kind, code := f.Ports()
	if (protocol == "icmp" || protocol == "ipv6-icmp") && kind.IsNumber() && kind.Int() <= highest && lastAssigned < code.Int() && code.Int() <= highest {
		d := property.FieldOf(n, code).Findingf("for ICMP this is no range, but the type %s and the code %s", kind, code)
		d.Effect = "no message has that code, so the rule matches nothing"
		pass.Report(n, d.Helpf("remove the range to allow all of ICMP"))
	}
}
