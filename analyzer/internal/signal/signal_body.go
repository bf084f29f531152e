package signal

import (
	"slices"
	"strings"

	"github.com/hotc-project/hotc/analyzer/internal/builtin"
	"github.com/hotc-project/hotc/analyzer/internal/guest"
	"github.com/hotc-project/hotc/analyzer/rule"
	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/types/heat"
	"github.com/hotc-project/hotc/ir"
)

var _ = builtin.Define(rule.Rule{
	Name:     "signal-body",
	Summary:  "a signal whose keys or status its handle does not take",
	Severity: ir.Warning,
	Run:      findWrongBodies,
})

// The keys of a signal, in the same order for both kinds of handle.
var (
	heatKeys = []string{"status", "reason", "data", "id"}
	cfnKeys  = []string{"Status", "Reason", "Data", "UniqueId"}
)

func findWrongBodies(pass *rule.Pass) {
	type use struct {
		line       command
		handleType string
	}
	bodies := map[use][]field{}
	for handle := range pass.Nodes(guest.Handles()...) {
		for _, r := range guest.Reads.Of(pass)[handle] {
			if !r.Direct || r.Attribute == "token" || flows.Of(pass).through(r).senders == 0 {
				continue
			}
			u := use{commandAt(r), handle.Type}
			if !u.line.sends(r.Attribute) {
				continue
			}
			body := collect.Cached(&bodies, u, u.line.body)
			if f, wrong := checkBody(pass, handle, r, u.line, body); wrong {
				f = guest.Also(f, r.Span, "the handle is an %s", handle.Type)
				pass.Report(r.Reader, guest.Mappings(f, handle))
			}
		}
	}
}

func checkBody(pass *rule.Pass, handle *ir.Node, r guest.Read, line command, body []field) (f ir.Diagnostic, wrong bool) {
	right, other := heatKeys, cfnKeys
	if handle.Type == heat.AWSWaitConditionHandle || handle.Type == heat.UpdateWaitConditionHandle {
		right, other = cfnKeys, heatKeys
	}
	script := r.Whole.Origin().Or(r.Reader.Resource.NameSpan)
	f = pass.Findingf(script, "handle %q does not understand this signal", guest.Name(handle))
	if f.Effect = "Heat refuses the signal, so " + timesOut; handle.Type == heat.SwiftSignalHandle {
		f.Effect = "the signal's status and data are lost, so even a failure counts as a success"
	}
	f.Help = "use the keys " + strings.Join(right, ", ")
	if strings.Contains(line.before, "cfn-signal") && right[0] == heatKeys[0] {
		f.Span, f.Label = guest.Locate(script, "cfn-signal"), "cfn-signal sends CloudFormation's keys"
		return f.Helpf("signal with the handle's curl_cli, or use an %s", heat.AWSWaitConditionHandle), true
	}
	for _, entry := range body {
		switch i := slices.Index(other, entry.key); {
		case i >= 0:
			f.Span = guest.Locate(script, `"`+entry.key+`"`, `"`+entry.key+`\"`)
			f.Label = "its key is " + right[i] + ", not " + entry.key
			return f, true
		case entry.key == right[0] && entry.literal && entry.value != "SUCCESS" && entry.value != "FAILURE":
			f.Span, f.Label = guest.Locate(script, `"`+entry.value+`"`), "the status must be SUCCESS or FAILURE"
			f.Effect = "the condition never takes it for a success"
			return f.Helpf("write the status as SUCCESS or FAILURE, in capitals"), true
		}
	}
	return f, false
}
