package network

import (
	"strings"

	"github.com/hotc-project/hotc/analyzer/internal/builtin"
	"github.com/hotc-project/hotc/analyzer/internal/property"
	"github.com/hotc-project/hotc/analyzer/rule"
	"github.com/hotc-project/hotc/internal/types/neutron"
	"github.com/hotc-project/hotc/ir"
)

var _ = builtin.Define(rule.Rule{
	Name:     "overridden-property",
	Summary:  "a property that a key of value_specs replaces with another value",
	Severity: ir.Warning,
	Run:      findOverridden,
})

func findOverridden(pass *rule.Pass) {
	// Heat refuses such a key in a network.
	for p := range property.Made(pass, neutron.Subnet, neutron.Port, neutron.Router, neutron.FloatingIP) {
		specs := p.Key("value_specs")
		for _, key := range specs.Keys() {
			own, spec := p.Key(key), specs.Key(key)
			if _, given := p.Node.Given.Lookup(key); !given || specs.IsWhollySecret() || !own.IsKnown() || !spec.IsKnown() ||
				strings.EqualFold(own.PythonText(), spec.PythonText()) {
				continue
			}
			d := spec.Findingf("value_specs sets %s to %s, and the property to %s", key, spec.Value, own.Value)
			d.Effect = "Neutron gets only the value from value_specs"
			pass.Report(p.Node, own.Note(d, "this is ignored").Helpf("keep one of them"))
		}
	}
}
