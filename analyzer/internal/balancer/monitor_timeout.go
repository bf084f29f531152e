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
	Summary:  "a health monitor that waits too long for an answer",
	Severity: ir.Warning,
	Run: func(pass *rule.Pass) {
		for p := range property.Made(pass, octavia.HealthMonitor) {
			const asMilliseconds = 1000
			switch timeout, delay := p.Key("timeout"), p.Key("delay"); {
			case timeout.Float() >= asMilliseconds:
				d := delay.Note(timeout.Findingf("timeout is %s, and counts seconds, not milliseconds", timeout), "so does the delay")
				d.Effect = "a member that hangs stays in the pool for a very long time"
				pass.Report(p.Node, d.Helpf("give both in seconds"))
			case timeout.IsNumber() && delay.IsNumber() && timeout.Float() > delay.Float():
				d := delay.Note(timeout.Findingf("timeout is %s seconds, which is more than the delay of %s between probes", timeout, delay), "the delay is set here")
				d.Effect = "a member that hangs stays in the pool for longer than the delay suggests, and some providers refuse this"
				pass.Report(p.Node, d.Helpf("make timeout less than delay"))
			}
		}
	},
})
