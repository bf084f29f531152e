package network

import (
	"github.com/hotc-project/hotc/analyzer/internal/builtin"
	"github.com/hotc-project/hotc/analyzer/internal/property"
	"github.com/hotc-project/hotc/analyzer/rule"
	"github.com/hotc-project/hotc/internal/types/neutron"
	"github.com/hotc-project/hotc/ir"
)

var _ = builtin.Define(rule.Rule{
	Name:     "port-replacement",
	Summary:  "a port that every update replaces",
	Severity: ir.Warning,
	Run:      findReplacedPorts,
})

func findReplacedPorts(pass *rule.Pass) {
	for p := range property.Made(pass, neutron.Port) {
		if policy := p.Key("replacement_policy"); policy.Text() == "REPLACE_ALWAYS" {
			d := policy.Findingf("every update replaces %s, even one that changes nothing", property.Name(p.Node))
			d.Effect = "its server loses the interface, and gets one with other addresses"
			pass.Report(p.Node, d.Helpf("remove replacement_policy"))
		}
	}
}
