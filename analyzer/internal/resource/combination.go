package resource

import (
	"slices"
	"strings"
	"sync"

	"github.com/hotc-project/hotc/analyzer/internal/builtin"
	"github.com/hotc-project/hotc/analyzer/internal/property"
	"github.com/hotc-project/hotc/analyzer/rule"
	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/schemas"
	"github.com/hotc-project/hotc/internal/types/octavia"
	"github.com/hotc-project/hotc/ir"
)

var _ = builtin.Objections.Define(rule.Rule{
	Name:     "property-combination",
	Summary:  "properties that their type does not accept together, or one without another",
	Severity: ir.Error,
	Run:      findCombinations,
})

// A table gives the checks of each type. They follow the validate methods of Heat
// 19's resource plug-ins, as far as those need no cloud.
type table map[string][]check

// A check returns the fault in a map of properties, if it is certain of one.
type check func(scope) *ir.Diagnostic

// tables has each under how its types' names start. Making a table words all its
// messages, so each waits until a stack needs it.
var tables = []struct {
	starts []string
	checks func() table
}{
	{[]string{"AWS::"}, sync.OnceValue(awsChecks)},
	{[]string{"OS::Heat::"}, sync.OnceValue(heatChecks)},
	{[]string{"OS::Octavia::", "OS::Neutron::LBaaS::", octavia.NeutronPool}, sync.OnceValue(balancerChecks)},
	{[]string{"OS::Neutron::"}, sync.OnceValue(neutronChecks)},
	{[]string{"OS::Nova::", "OS::Cinder::"}, sync.OnceValue(novaChecks)},
	{[]string{"OS::"}, sync.OnceValue(otherChecks)},
}

func checksOf(typeName string) []check {
	for _, t := range tables {
		if slices.ContainsFunc(t.starts, func(start string) bool { return strings.HasPrefix(typeName, start) }) {
			return t.checks()[typeName]
		}
	}
	return nil
}

func findCombinations(pass *rule.Pass) {
	if faults := combinations.Of(pass); faults != nil {
		for n := range pass.Graph.AllNodes() {
			for _, d := range faults[n] {
				pass.Report(n, d)
			}
		}
	}
}

// HasBadCombination reports whether property-combination finds fault with a node.
func HasBadCombination(pass *rule.Pass, n *ir.Node) bool { return combinations.Of(pass)[n] != nil }

var combinations = rule.Fact[map[*ir.Node][]ir.Diagnostic]{Compute: func(pass *rule.Pass) (faults map[*ir.Node][]ir.Diagnostic) {
	for n := range pass.Graph.AllNodes() {
		own := checksOf(schemas.Base(n.Type))
		if own == nil || !property.IsMade(n) || !property.IsSound(n) {
			continue
		}
		for _, c := range own {
			d := c(scope{property.Of(n), pass.Target})
			if d == nil || slices.ContainsFunc(faults[n], func(other ir.Diagnostic) bool { return other.Span == d.Span }) {
				continue
			}
			if d.Effect = "Heat refuses the stack"; n.Exists != ir.Yes {
				d.Effect += " whenever it has this resource"
			}
			collect.Put(&faults, n, append(faults[n], *d))
		}
	}
	return faults
}}
