package network

import (
	"github.com/hotc-project/hotc/analyzer/internal/builtin"
	"github.com/hotc-project/hotc/analyzer/internal/service"
	"github.com/hotc-project/hotc/analyzer/rule"
	"github.com/hotc-project/hotc/internal/types/neutron"
	"github.com/hotc-project/hotc/ir"
)

// These report Neutron's own checks, which are with its types.
var (
	_ = refusals(neutron.RuleSubnetLayout, "a subnet whose range, gateway, pools and IP version do not fit together")
	_ = refusals(neutron.RuleSubnetOverlap, "subnets with overlapping ranges on one network or one router")
	_ = refusals(neutron.RuleFixedAddress, "an address or a subnet that the port's network does not have")
	_ = refusals(neutron.RulePortSecurity, "security groups or address pairs on a port whose port security is off")
)

func refusals(name, summary string) bool {
	builtin.Objections.Define(rule.Rule{Name: name, Summary: summary, Severity: ir.Error, Run: service.Report(name)})
	return true
}
