// Package acme adds a resource type, a rule and a backend to hotc. main.go makes a command of them.
package acme

import (
	"context"

	"github.com/hotc-project/hotc/analyzer/rule"
	"github.com/hotc-project/hotc/driver"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime"
	"github.com/hotc-project/hotc/runtime/provider"
	"github.com/hotc-project/hotc/runtime/sim"
)

// Extensions are all that the package adds.
var Extensions = driver.Extensions{
	Types:    []provider.Definition{addressGroup},
	Rules:    []*rule.Rule{openGroup},
	Backends: []driver.Backend{{Name: "rehearsal", Simulates: true, Open: openRehearsal}},
}

var openGroup = &rule.Rule{
	Name:     "acme-open-group",
	Summary:  "an address group that holds every address",
	Severity: ir.Warning,
	Run: func(pass *rule.Pass) {
		for n := range pass.Nodes(addressGroup.Name) {
			for _, address := range n.Properties.Get("addresses").Items() {
				if address.Text() == "0.0.0.0/0" {
					pass.Report(n, pass.Findingf(n.Place("addresses"), "%q holds every address", n.Resource.Name))
				}
			}
		}
	},
}

// openRehearsal gives a simulator with a state of its own. Any runtime.Backend will do.
func openRehearsal(_ context.Context, at driver.Location) (runtime.Backend, error) {
	return sim.New(sim.Options{StateDir: ".rehearsal", StateKey: at.StateKey}), nil
}
