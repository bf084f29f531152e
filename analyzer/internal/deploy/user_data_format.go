package deploy

import (
	"github.com/hotc-project/hotc/analyzer/internal/builtin"
	"github.com/hotc-project/hotc/analyzer/internal/edit"
	"github.com/hotc-project/hotc/analyzer/internal/guest"
	"github.com/hotc-project/hotc/analyzer/rule"
	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/ir"
)

var _ = builtin.Define(rule.Rule{
	Name:     "user-data-format",
	Summary:  "a deployment on a server that never fetches it",
	Severity: ir.Error,
	Run:      findServersThatNeverPoll,
})

const softwareConfig = "SOFTWARE_CONFIG"

func findServersThatNeverPoll(pass *rule.Pass) {
	ownAgent := map[*ir.Node]bool{}
	for _, d := range guest.Deployments.Of(pass) {
		checked := checkedByHeat(pass.Graph, d)
		switch {
		case neverPolls(d.Server) && neverPolls(checked):
			reportNeverPolls(pass, d, d.Server, ir.Error, "Heat refuses the stack")
		case neverPolls(checked):
			reportNeverPolls(pass, d, checked, ir.Error, "Heat refuses the stack")
		case !neverPolls(d.Server) || d.IsIdle():
		case !d.Waits():
			reportNeverPolls(pass, d, d.Server, ir.Warning, "the config is never run")
		default:
			hasOwnAgent := func() bool { return guest.BootMentions(pass.Graph, d.Server, "metadata_url", "[heat]", "[zaqar]") }
			severity := ir.Error
			if collect.Cached(&ownAgent, d.Server, hasOwnAgent) { // its user data may tell the agent where to poll
				severity = ir.Warning
			}
			reportNeverPolls(pass, d, d.Server, severity, timesOut)
		}
	}
}

// neverPolls reports whether n, which may be nil, has a format that gives the guest
// no address to poll.
func neverPolls(n *ir.Node) bool {
	if n == nil || guest.IsExternal(n) || n.Schema.Field("user_data_format") == nil {
		return false
	}
	format := formatOf(n).Text()
	return format != "" && format != softwareConfig
}

// formatOf takes a provider template's format from its parameter, since
// parameter_defaults may have replaced the default.
func formatOf(n *ir.Node) ir.Value {
	if n.Child != nil {
		return n.Child.Parameters.Get("user_data_format")
	}
	return n.Properties.Get("user_data_format")
}

// checkedByHeat returns the resource whose user_data_format Heat looks at when it
// validates a deployment: the one that it names in its own template, even if
// that is a provider template (SoftwareDeployment.validate in Heat 19).
func checkedByHeat(graph *ir.Graph, d guest.Deployment) *ir.Node {
	if guest.IsMember(d.Node) {
		return nil
	}
	server := d.Properties.Get("server")
	for step := server.Trail(); step != nil && step.Parameter == nil; step = step.Previous {
		for _, e := range d.Edges {
			if e.Reason == ir.UsesReference && e.Guard == nil && e.Span == step.Span {
				return e.To
			}
		}
	}
	return guest.Sibling(graph, d.Node, server.Text())
}

func reportNeverPolls(pass *rule.Pass, d guest.Deployment, server *ir.Node, severity ir.Severity, effect string) {
	format := formatOf(server)
	f := pass.Findingf(server.Place("user_data_format"), "server %q never fetches its deployments", guest.Name(server))
	f.Label = "with " + guest.Show(format) + ", the server is not told where to fetch them"
	f.Effect, f.Help = effect, "set user_data_format to "+softwareConfig
	if server.Given.Get("user_data_format").IsNull() {
		f.Label = "user_data_format is left out, and its default is " + guest.Show(format)
	}
	f = guest.Trail(f, format, "the format")
	f = guest.Also(f, d.ServerPlace(), "deployment %q needs user_data_format: %s", guest.Name(d.Node), softwareConfig)
	f = guest.Mappings(guest.Trail(f, d.Properties.Get("server"), "the server"), server)
	f.Edits = edit.Set(server, "user_data_format", softwareConfig)
	if server.Exists != ir.Yes {
		severity = ir.Warning
	}
	if d.Stack != server.Stack || d.Guard.And(server.Guard).Possible() != ir.No {
		pass.Report(d.Node, f.AtMost(severity))
	}
}
