package signal

import (
	"slices"

	"github.com/hotc-project/hotc/analyzer/internal/builtin"
	"github.com/hotc-project/hotc/analyzer/internal/guest"
	"github.com/hotc-project/hotc/analyzer/rule"
	"github.com/hotc-project/hotc/internal/types/heat"
	"github.com/hotc-project/hotc/ir"
)

var _ = builtin.Define(rule.Rule{
	Name:     "handle-attribute",
	Summary:  "a use of curl_cli, endpoint or token of a handle that has none",
	Severity: ir.Error,
	Run:      findEmptyAttributes,
})

func findEmptyAttributes(pass *rule.Pass) {
	watched := map[*ir.Node]bool{}
	for _, w := range waits.Of(pass) {
		watched[w.handle] = watched[w.handle] || w.condition.Exists == ir.Yes
	}
	for handle := range pass.Nodes(heat.WaitConditionHandle) {
		if guest.IsExternal(handle) {
			continue
		}
		// What is left are the reads that someone could signal with.
		uses := slices.DeleteFunc(slices.Clone(guest.Reads.Of(pass)[handle]), func(r guest.Read) bool {
			reach := flows.Of(pass).through(r)
			return reach.senders == 0 && !reach.published
		})
		if transport := handle.Properties.Get("signal_transport"); transport.Kind() == ir.StringKind && transport.Text() != "TOKEN_SIGNAL" {
			checkTokenAttributes(pass, handle, uses, watched[handle] && isAccountedFor(pass, handle))
		}
		if len(uses) > 0 && !slices.ContainsFunc(uses, func(r guest.Read) bool { return r.Attribute != "" || !r.Direct || r.Reader == nil }) {
			f := ir.Warningf("", uses[0].Span, "the reference to handle %q is no address to signal", guest.Name(handle))
			f.Label, f.Effect = "for an "+heat.WaitConditionHandle+", this is only an id", "the server cannot signal"
			pass.Report(handle, guest.Mappings(f, handle).Helpf("use %s", address(handle)))
		}
	}
}

func needsToken(r guest.Read) bool {
	return r.Attribute == "curl_cli" || r.Attribute == "endpoint" || r.Attribute == "token"
}

// checkTokenAttributes reports the uses of what only TOKEN_SIGNAL fills in.
// needed says that the stack waits for the handle, and that all its uses are known.
func checkTokenAttributes(pass *rule.Pass, handle *ir.Node, uses []guest.Read, needed bool) {
	transport := handle.Properties.Get("signal_transport")
	hasNoOtherWay := needed && !signalsByName.Of(pass) && !slices.ContainsFunc(uses, func(r guest.Read) bool { return !needsToken(r) })
	for _, r := range uses {
		if !needsToken(r) || !r.Direct && !hasNoOtherWay {
			continue
		}
		f := pass.Findingf(r.Span, "%s of handle %q is null", r.Attribute, guest.Name(handle))
		f = guest.Also(f, handle.Place("signal_transport"), "it has one only with TOKEN_SIGNAL, not with %s", guest.Show(transport))
		f = guest.Mappings(guest.Trail(f, transport, "the transport"), handle)
		if f.Effect = "the server cannot signal, so " + timesOut; !hasNoOtherWay {
			f.Severity, f.Effect = ir.Warning, "no signal can be sent this way"
		}
		if f.Help = "set signal_transport to TOKEN_SIGNAL, or read the handle's signal attribute"; transport.Text() == "TEMP_URL_SIGNAL" {
			f = f.Helpf("use an %s with an %s, which has curl_cli over a temp URL", heat.SwiftSignalHandle, heat.SwiftSignal)
		}
		pass.Report(handle, f)
	}
}
