package balancer

import (
	"github.com/hotc-project/hotc/analyzer/internal/builtin"
	"github.com/hotc-project/hotc/analyzer/internal/property"
	"github.com/hotc-project/hotc/analyzer/rule"
	"github.com/hotc-project/hotc/internal/types/octavia"
	"github.com/hotc-project/hotc/ir"
)

var _ = builtin.Define(rule.Rule{
	Name:     "monitor-timeout",
	Summary:  "a health monitor that waits longer for an answer than between its probes",
	Severity: ir.Warning,
	Run: func(pass *rule.Pass) {
		for p := range property.Made(pass, octavia.HealthMonitor) {
			if timeout, delay := p.Key("timeout"), p.Key("delay"); timeout.IsNumber() && delay.IsNumber() && timeout.Float() > delay.Float() {
				d := delay.Note(timeout.Findingf("timeout is %s seconds, which is more than the delay of %s between probes", timeout, delay), "the delay is set here")
				d.Effect = "a member that hangs stays in the pool for longer than the delay suggests, and some providers refuse this"
				pass.Report(p.Node, d.Helpf("make timeout less than delay"))
			}
		}
	},
})
