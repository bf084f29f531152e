package network

import (
	"slices"

	"github.com/hotc-project/hotc/analyzer/internal/builtin"
	"github.com/hotc-project/hotc/analyzer/internal/property"
	"github.com/hotc-project/hotc/analyzer/rule"
	"github.com/hotc-project/hotc/internal/types/neutron"
	"github.com/hotc-project/hotc/internal/types/nova"
	"github.com/hotc-project/hotc/ir"
)

var _ = builtin.Define(rule.Rule{
	Name:     "port-security",
	Summary:  "security groups or address pairs on a port whose port security is off",
	Severity: ir.Error,
	Run:      findUnsecuredPorts,
})

var _ = builtin.Define(rule.Rule{
	Name:     "port-replacement",
	Summary:  "a port that every update replaces",
	Severity: ir.Warning,
	Run:      findReplacedPorts,
})

func findUnsecuredPorts(pass *rule.Pass) {
	t := layout.Of(pass)
	for p := range property.Made(pass, neutron.Port) {
		checkSecurity(pass, p, t.newNetwork(p.Key("network").Identity()), p.Key("security_groups"))
	}
	for p := range property.Made(pass, nova.Server) {
		groups := p.Key("security_groups")
		if groups.Len() == 1 && groups.Items()[0].Text() == "default" {
			groups = property.Field{} // Nova takes this for no choice
		}
		for _, nic := range p.Key("networks").Elements() {
			if nic.Key("port").Filled() == ir.No {
				network := t.networkOf(attachment{network: nic.Key("network"), subnet: nic.Key("subnet")})
				checkSecurity(pass, nic.Key("port_extra_properties"), t.newNetwork(network), groups)
			}
		}
	}
}

// checkSecurity checks the options of one port. network is nil unless the stack makes it.
func checkSecurity(pass *rule.Pass, port property.Field, network *ir.Node, groups property.Field) {
	enabled := port.Key("port_security_enabled")
	if enabled.IsNull() && network != nil && hasNoValueSpecs(property.Of(network)) {
		enabled = property.Of(network).Key("port_security_enabled")
	}
	if enabled.Kind() != ir.BoolKind || enabled.Bool() || !hasNoValueSpecs(port) {
		return
	}
	for _, list := range []property.Field{groups, port.Key("allowed_address_pairs")} {
		if slices.ContainsFunc(list.Elements(), func(item property.Field) bool { return item.Filled() == ir.Yes }) {
			d := list.Findingf("%s has %s, which need port security", property.Name(port.Node), list.Label())
			refused(pass, port.Node, enabled.Note(d, "port security is turned off here"), "remove "+list.Label()+", or turn port security on")
		}
	}
}

func findReplacedPorts(pass *rule.Pass) {
	for p := range property.Made(pass, neutron.Port) {
		if policy := p.Key("replacement_policy"); policy.Text() == "REPLACE_ALWAYS" {
			d := policy.Findingf("every update replaces %s, even one that changes nothing", property.Name(p.Node))
			d.Effect = "its server loses the interface, and gets one with other addresses"
			pass.Report(p.Node, d.Helpf("remove replacement_policy"))
		}
	}
}
