package deploy

import (
	"github.com/hotc-project/hotc/analyzer/internal/builtin"
	"github.com/hotc-project/hotc/analyzer/internal/guest"
	"github.com/hotc-project/hotc/analyzer/rule"
	"github.com/hotc-project/hotc/ir"
)

var _ = builtin.Define(rule.Rule{
	Name:     "no-signal-output",
	Summary:  "a read of a result that a deployment with NO_SIGNAL never gets",
	Severity: ir.Warning,
	Run:      findOutputsWithoutSignal,
})

func findOutputsWithoutSignal(pass *rule.Pass) {
	for _, d := range guest.Deployments.Of(pass) {
		reads := attributeReads.Of(pass)[d.Node]
		if !d.SendsNoSignal() || len(reads) == 0 {
			continue
		}
		var outputs map[string]ir.Value
		known := false
		if d.Config != nil {
			outputs, known = declarations(d.Config, "outputs")
		}
		for _, r := range reads {
			if _, declared := outputs[r.name]; known && !declared && !isStandardOutput(r.name) {
				continue // deployment-output has it
			}
			f := pass.Findingf(r.at, "%s of deployment %q is always null", r.name, guest.Name(d.Node))
			f = guest.Also(f, d.Place("signal_transport"), "with NO_SIGNAL, the server reports nothing")
			f = guest.Trail(f, d.Properties.Get("signal_transport"), "the transport")
			f.Effect = "the deployment completes at once, before the config has run"
			pass.Report(d.Node, f.Helpf("choose a signal_transport that signals, or do not read the result"))
		}
	}
}
