package deploy

import (
	"strings"

	"github.com/hotc-project/hotc/analyzer/internal/builtin"
	"github.com/hotc-project/hotc/analyzer/internal/edit"
	"github.com/hotc-project/hotc/analyzer/internal/guest"
	"github.com/hotc-project/hotc/analyzer/rule"
	"github.com/hotc-project/hotc/internal/rulename"
	"github.com/hotc-project/hotc/internal/types/heat"
	"github.com/hotc-project/hotc/internal/types/nova"
	"github.com/hotc-project/hotc/ir"
)

var _ = builtin.Define(rule.Rule{
	Name:     rulename.UserDataIgnored,
	Summary:  "user data that has no effect under HEAT_CFNTOOLS",
	Severity: ir.Warning,
	Run:      findIgnoredUserData,
})

func findIgnoredUserData(pass *rule.Pass) {
	for server := range pass.Nodes(nova.Server) {
		format, data := server.Properties.Get("user_data_format"), guest.UserData(server)
		// With deployments, user-data-format asks for the same change.
		if format.Text() != "HEAT_CFNTOOLS" || guest.IsExternal(server) || len(guest.ByServer.Of(pass)[server]) > 0 {
			continue
		}
		why := whyIgnored(pass.Graph, data)
		if why == "" {
			continue
		}
		f := pass.Findingf(server.Place("user_data"), "the user data of %q has no effect under HEAT_CFNTOOLS", guest.Name(server))
		f.Label, f.Effect = why, "the server boots without it, and the stack completes"
		if server.Given.Get("user_data_format").IsNull() {
			f = guest.Also(f, server.Resource.NameSpan, "user_data_format is left out, and its default is HEAT_CFNTOOLS")
		}
		f = guest.Trail(guest.Trail(f, format, "the format"), data, "the user data")
		if f.Span.Contains(data.Origin()) { // another user of the template may pass a script
			f.Edits = edit.Set(server, "user_data_format", "RAW")
		}
		pass.Report(server, guest.Mappings(f, server).Helpf("set user_data_format to RAW, or to %s if the server gets deployments", softwareConfig))
	}
}

// whyIgnored says why heat-cfntools can do nothing with the data, or gives "".
func whyIgnored(graph *ir.Graph, data ir.Value) string {
	const notRun = "this format runs the text as a program, and cloud-init never reads it"
	if guest.Configs.Has(guest.Referent(graph, data)) {
		return "this format passes on the config's id, not its text"
	}
	if sources := data.Sources(); data.IsHole() && len(data.Parts()) == 1 && len(sources) == 1 && sources[0].Name == "config" {
		if config := graph.Node(sources[0].Node); config != nil && (config.Type == heat.CloudConfig || config.Type == heat.MultipartMime) {
			return notRun
		}
	}
	start := strings.TrimLeft(data.Parts()[0].Text(), " \r\n")
	for _, mark := range []string{"#cloud-config", "#include", "Content-Type: multipart/"} {
		if strings.HasPrefix(start, mark) {
			return notRun
		}
	}
	return ""
}
