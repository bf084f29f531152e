package signal

import (
	"github.com/hotc-project/hotc/analyzer/internal/builtin"
	"github.com/hotc-project/hotc/analyzer/internal/guest"
	"github.com/hotc-project/hotc/analyzer/rule"
	"github.com/hotc-project/hotc/internal/rulename"
	"github.com/hotc-project/hotc/internal/types/heat"
	"github.com/hotc-project/hotc/ir"
)

var _ = builtin.Define(rule.Rule{
	Name:     rulename.SignalNeverSent,
	Summary:  "a wait condition whose handle reaches no server",
	Severity: ir.Error,
	Run:      findUnsentSignals,
})

func findUnsentSignals(pass *rule.Pass) {
	for _, w := range waits.Of(pass) {
		r := flows.Of(pass).from(w.handle)
		if r.senders > 0 || !isAccountedFor(pass, w.handle) {
			continue
		}
		f := pass.Findingf(w.handlePlace(), "nothing can signal wait condition %q", guest.Name(w.condition))
		f.Effect = timesOut
		f = guest.Also(f, w.handle.Resource.NameSpan, "handle %q reaches no server, deployment or output", guest.Name(w.handle))
		f = explainUnsent(pass, w, f.Helpf("put %s in the user data of the server that is to signal", address(w.handle)))
		// With no guest in the stack, the wait may be a gate that someone opens by hand.
		if r.exported || signalsByName.Of(pass) || !hasGuests.Of(pass) || scalesFromNone.Of(pass) {
			f.Severity, f.Effect = ir.Warning, "unless it is signalled from outside, "+timesOut
		}
		pass.Report(w.condition, guest.Mappings(f, w.handle))
	}
}

// address returns the expression that tells a guest where to signal.
func address(handle *ir.Node) string {
	if handle.Type == heat.WaitConditionHandle || handle.Type == heat.SwiftSignalHandle {
		return "{get_attr: [" + handle.Resource.Name + ", curl_cli]}"
	}
	return "{get_resource: " + handle.Resource.Name + "}"
}

// explainUnsent adds the places at which the handle may have gone astray.
func explainUnsent(pass *rule.Pass, w wait, f ir.Diagnostic) ir.Diagnostic {
	reads := guest.Reads.Of(pass)
	for _, r := range some(reads[w.handle]) {
		if guest.Carriers.Has(r.Reader) {
			f = guest.Also(f, r.Span, "it goes into %q, which no server or deployment uses", guest.Name(r.Reader))
		}
	}
	for _, e := range some(handleEdges.Of(pass)[w.handle]) {
		f = guest.Also(f, e.Span, "it is read here, but the value gets to no server")
	}
	for _, r := range reads[w.condition] {
		if r.Attribute == "" && r.Direct && flows.Of(pass).through(r).senders > 0 {
			f = guest.Also(f, r.Span, "%q is given the condition instead, so it even waits for the signal", guest.Name(r.Reader))
			f = f.Helpf("give it %s in place of the condition", address(w.handle))
		}
	}
	return f
}

func some[T any](list []T) []T { return list[:min(len(list), maxShown)] }

// handleEdges holds the uses of each handle by others than its conditions.
var handleEdges = rule.Fact[map[*ir.Node][]ir.Edge]{Compute: func(pass *rule.Pass) map[*ir.Node][]ir.Edge {
	edges := map[*ir.Node][]ir.Edge{}
	for n := range pass.Graph.Nodes() {
		for _, e := range n.Edges {
			if guest.Handles.Has(e.To) && e.Reason != ir.DependsOn && !guest.Conditions.Has(n) {
				edges[e.To] = append(edges[e.To], e)
			}
		}
	}
	return edges
}}

// hasGuests says whether any template of the stack declares a server or a deployment.
var hasGuests = rule.Fact[bool]{Compute: func(pass *rule.Pass) bool {
	for n := range pass.Graph.AllNodes() {
		if guest.Servers.Has(n) || guest.Deployers.Has(n) {
			return true
		}
	}
	return false
}}

// scalesFromNone says whether a group starts empty and may grow by itself.
var scalesFromNone = rule.Fact[bool]{Compute: func(pass *rule.Pass) bool {
	for n := range pass.Nodes(heat.AutoScalingGroup) {
		if n.Child != nil && n.Child.Symbolic && n.Child.Nodes[0].Exists == ir.No {
			return true
		}
	}
	return false
}}
