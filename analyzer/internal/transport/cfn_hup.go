package transport

import (
	"github.com/hotc-project/hotc/analyzer/internal/builtin"
	"github.com/hotc-project/hotc/analyzer/internal/guest"
	"github.com/hotc-project/hotc/analyzer/rule"
	"github.com/hotc-project/hotc/internal/library"
	"github.com/hotc-project/hotc/internal/types/heat"
	"github.com/hotc-project/hotc/ir"
)

var _ = builtin.Define(rule.Rule{
	Name:     "cfn-hup",
	Summary:  "cfn-hup on a server that cannot reach heat-api-cfn",
	Severity: ir.Warning,
	Run:      findIdleCFNHup,
})

func findIdleCFNHup(pass *rule.Pass) {
	c := cloud{pass.Target, pass.Backend}
	why := c.obstacle("POLL_SERVER_CFN") // it polls in the same way
	if why == "" {
		return
	}
	for server := range pass.Nodes(guest.Servers()...) {
		if guest.IsExternal(server) || c.lacksCFNAddress(server) {
			continue
		}
		at, found := startsCFNHup(pass.Graph, server)
		if !found {
			continue
		}
		f := pass.Findingf(guest.Locate(at, "cfn-hup"), "cfn-hup on %q cannot poll Heat's CloudFormation API: %s", guest.Name(server), why)
		f.Effect = "cfn-init works at first boot, but the server never sees a change to its metadata"
		pass.Report(server, guest.Mappings(f, server).Helpf("make later changes with an %s", heat.SoftwareDeployment))
	}
}

func startsCFNHup(graph *ir.Graph, server *ir.Node) (at ir.Span, found bool) {
	if server = server.Owner(); server.IsLibrary() && library.TypeOf(server.Provider.File.Name()) == "OS::Heat::Server" {
		return at, false // its cfn-hup reads what the agent fetches
	}
	if guest.BootMentions(graph, server, "cfn-hup") {
		return server.Place("user_data"), true
	}
	guest.Texts(server.Metadata, func(text string) { found = found || guest.Mentions(text, "cfn-hup") })
	return server.Resource.Metadata.Place(), found
}
