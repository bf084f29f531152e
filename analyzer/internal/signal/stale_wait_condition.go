package signal

import (
	"github.com/hotc-project/hotc/analyzer/internal/builtin"
	"github.com/hotc-project/hotc/analyzer/internal/guest"
	"github.com/hotc-project/hotc/analyzer/rule"
	"github.com/hotc-project/hotc/internal/types/heat"
	"github.com/hotc-project/hotc/internal/types/nova"
	"github.com/hotc-project/hotc/ir"
)

var _ = builtin.Define(rule.Rule{
	Name:     "stale-wait-condition",
	Summary:  "a wait condition that stays complete when its server is replaced",
	Severity: ir.Info,
	Run:      findStaleConditions,
})

func findStaleConditions(pass *rule.Pass) {
	for _, w := range waits.Of(pass) {
		server := flows.Of(pass).from(w.handle).server
		if server == nil || w.handle.Type == heat.UpdateWaitConditionHandle || server.Type == nova.TemporaryServer { // these get new handles
			continue
		}
		f := pass.Findingf(w.condition.Resource.NameSpan,
			"wait condition %q stays complete when %q is replaced", guest.Name(w.condition), guest.Name(server))
		f = guest.Also(f, server.Resource.NameSpan, "a new image or new user data replaces this server, but not the handle")
		f.Effect = "an update does not wait for the new server's signal"
		pass.Report(w.condition, f.Helpf("do the work in an %s, which runs again on a new server", heat.SoftwareDeployment))
	}
}
