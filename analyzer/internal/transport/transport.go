package transport

import (
	"slices"

	"github.com/hotc-project/hotc/analyzer/internal/builtin"
	"github.com/hotc-project/hotc/analyzer/internal/edit"
	"github.com/hotc-project/hotc/analyzer/internal/guest"
	"github.com/hotc-project/hotc/analyzer/rule"
	"github.com/hotc-project/hotc/internal/types/aws"
	"github.com/hotc-project/hotc/internal/types/heat"
	"github.com/hotc-project/hotc/internal/types/nova"
	"github.com/hotc-project/hotc/ir"
)

var _ = builtin.Define(rule.Rule{
	Name:     "transport",
	Summary:  "a transport that the target or the backend cannot serve",
	Severity: ir.Error,
	Run:      findUnservedTransports,
})

const noRemedy = "neither temp URLs nor Heat's API work here: choose another cloud or backend, or correct the target"

// A checker holds one pass to one cloud.
type checker struct {
	cloud
	pass *rule.Pass
}

func findUnservedTransports(pass *rule.Pass) {
	c := checker{cloud{pass.Target, pass.Backend}, pass}
	if c.target == nil && !c.withoutHeat() {
		return
	}
	for server := range pass.Nodes(guest.Servers()...) {
		if !guest.IsExternal(server) {
			c.server(server)
		}
	}
	for _, d := range guest.Deployments.Of(pass) {
		c.property(d.Node, results, d.Waits())
	}
	for handle := range pass.Nodes(guest.Handles()...) {
		if !guest.IsExternal(handle) {
			c.handle(handle)
		}
	}
}

func (c checker) server(n *ir.Node) {
	switch format := n.Properties.Get("user_data_format"); {
	case n.Type == heat.DeployedServer || format.Text() == "SOFTWARE_CONFIG":
		// Heat sets these two up as it makes the server, whether or not they are used.
		setUp := slices.Contains([]string{tempURL, zaqar}, c.missing(c.chosen(n, polling).Text()))
		c.property(n, polling, setUp || slices.ContainsFunc(guest.ByServer.Of(c.pass)[n], guest.Deployment.Waits))
	case c.lacksCFNAddress(n):
		f := ir.Warningf("", n.Place("user_data_format"), "server %q needs the address of heat-api-cfn, which the target does not have", guest.Name(n))
		f.Label = "HEAT_CFNTOOLS writes that address into the user data"
		f.Effect = "Heat cannot make the server, unless its own settings name an address"
		f = guest.Mappings(guest.Trail(f, format, "the format"), n)
		if f = f.Helpf("set user_data_format to RAW or SOFTWARE_CONFIG"); n.Type == aws.Instance {
			f = f.Helpf("use an %s with user_data_format: RAW", nova.Server)
		}
		c.pass.Report(n, f)
	}
}

func (c cloud) lacksCFNAddress(server *ir.Node) bool {
	cfnTools := server.Type == aws.Instance || server.Properties.Get("user_data_format").Text() == "HEAT_CFNTOOLS"
	return cfnTools && !c.withoutHeat() && c.target.Has(heatAPICFN) == ir.No
}

// chosen returns the transport that a node will use.
func (c cloud) chosen(n *ir.Node, ch channel) ir.Value {
	if c.withoutHeat() && n.Given.Get(ch.property).IsNull() {
		return ir.String(ch.tempURL)
	}
	return n.Properties.Get(ch.property)
}

// property checks the transport of a server or a deployment. needed says that the
// stack cannot complete without it.
func (c checker) property(n *ir.Node, ch channel, needed bool) {
	f, found := c.finding(n, ch, c.chosen(n, ch), needed)
	if !found {
		return
	}
	switch remedy, works := c.remedy(ch); works {
	case ir.Yes:
		f.Help, f.Edits = "set "+ch.property+" to "+remedy, edit.Set(n, ch.property, remedy)
	case ir.Maybe:
		f = f.Helpf("set %s to %s, if the cloud has %s", ch.property, remedy, needs[remedy][0])
	case ir.No:
		f.Help = noRemedy
	}
	c.pass.Report(n, f)
}

func (c checker) finding(n *ir.Node, ch channel, v ir.Value, needed bool) (ir.Diagnostic, bool) {
	why := c.obstacle(v.Text())
	if v.Kind() != ir.StringKind || why == "" {
		return ir.Diagnostic{}, false
	}
	f := c.pass.Findingf(n.Place(ch.property), "%q cannot use %s: %s", guest.Name(n), guest.Show(v), why)
	switch {
	case n.Schema.Field(ch.property) == nil:
		f.Span, f.Label = n.Resource.TypeSpan, "this type has no other transport"
	case n.Given.Get(ch.property).IsNull():
		f.Label = ch.property + " is left out, and this is its default here"
	}
	switch f.Effect = ch.effect; {
	case c.refuses(v.Text()):
		f.Effect = "apply refuses the stack"
	case !needed:
		f.Severity = ir.Warning
	}
	return guest.Mappings(guest.Trail(f, v, "the transport"), n), true
}

func (c checker) handle(n *ir.Node) {
	reads := guest.Reads.Of(c.pass)[n]
	watched := slices.ContainsFunc(reads, func(r guest.Read) bool {
		return guest.Conditions.Has(r.Reader) && r.Direct && r.Reader.Exists == ir.Yes
	})
	transport := c.handleTransport(n)
	f, found := c.finding(n, waiting, transport, watched || c.missing(transport.Text()) == tempURL)
	if !found {
		if c.withoutHeat() && n.Type == heat.WaitConditionHandle && n.Properties.Get(waiting.property).Text() == waiting.heatAPI {
			c.tokenReads(n, reads)
		}
		return
	}
	switch remedy, works := c.remedy(waiting); {
	case works == ir.No:
		f.Help = noRemedy
	case c.withoutHeat():
		f = f.Helpf("leave signal_transport out, and signal with the handle's curl_cli")
	case remedy == waiting.tempURL:
		f = f.Helpf("use an %s with an %s, and signal with its curl_cli", heat.SwiftSignalHandle, heat.SwiftSignal)
	default:
		f = f.Helpf("use an %s with TOKEN_SIGNAL and an %s, and signal with its curl_cli", heat.WaitConditionHandle, heat.WaitCondition)
	}
	c.pass.Report(n, f)
}

func (c cloud) handleTransport(n *ir.Node) ir.Value {
	transport := n.Properties.Get(waiting.property)
	switch {
	case n.Type == heat.SwiftSignalHandle, c.withoutHeat() && (n.Type != heat.WaitConditionHandle || transport.Text() == waiting.heatAPI):
		return ir.String(waiting.tempURL)
	case n.Type != heat.WaitConditionHandle:
		return ir.String("CFN_SIGNAL")
	}
	return transport
}

// tokenReads finds the scripts that would call Heat's API by themselves.
func (c checker) tokenReads(handle *ir.Node, reads []guest.Read) {
	for _, r := range reads {
		if r.Attribute != "endpoint" && r.Attribute != "token" {
			continue
		}
		f := c.pass.Findingf(r.Span, "handle %q has no %s on the %s backend", guest.Name(handle), r.Attribute, c.backend.Name)
		f.Label = "with no Heat to call, the handle is a temp URL, which takes only a PUT"
		if f.Effect = "apply refuses the stack"; !r.Direct {
			f.Severity = ir.Warning
		}
		f = guest.Mappings(guest.Trail(f, r.Value(), "the "+r.Attribute), handle)
		c.pass.Report(r.Reader, f.Helpf("signal with the handle's curl_cli, or use --backend heat"))
	}
}
