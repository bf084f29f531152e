package deploy

import (
	"path"

	"github.com/hotc-project/hotc/analyzer/internal/builtin"
	"github.com/hotc-project/hotc/analyzer/internal/guest"
	"github.com/hotc-project/hotc/analyzer/rule"
	"github.com/hotc-project/hotc/internal/types"
	"github.com/hotc-project/hotc/internal/types/heat"
	"github.com/hotc-project/hotc/internal/types/nova"
	"github.com/hotc-project/hotc/ir"
)

var _ = builtin.Define(rule.Rule{
	Name:     "deployment-reference",
	Summary:  "a deployment whose server is no server, or whose config is no config",
	Severity: ir.Error,
	Run:      findWrongReferences,
})

func findWrongReferences(pass *rule.Pass) {
	for _, d := range guest.Deployments.Of(pass) {
		if f, wrong := wrongReference(pass, d, "server", d.ServerPlace(), nova.Server); wrong && !d.IsIdle() {
			if f.Effect = timesOut; !d.Waits() {
				f.Severity, f.Effect = ir.Warning, "no server runs the config"
			}
			pass.Report(d.Node, f)
		}
		if f, wrong := wrongReference(pass, d, "config", d.Place("config"), heat.SoftwareConfig); wrong {
			f.Effect = "the deployment fails, since Heat finds no config with that id"
			pass.Report(d.Node, f)
		}
	}
}

// wrongReference checks the property that must be the id of a node with the same part as the usual type.
func wrongReference(pass *rule.Pass, d guest.Deployment, property string, at ir.Span, usual string) (ir.Diagnostic, bool) {
	v := d.Properties.Get(property)
	to := guest.Referent(pass.Graph, v)
	if to != nil && types.Of(to.Type).Part == types.Of(usual).Part {
		return ir.Diagnostic{}, false
	}
	f := pass.Findingf(at, "the %s of deployment %q is not a %s", property, guest.Name(d.Node), property)
	switch {
	case to == nil:
		named := guest.Sibling(pass.Graph, guest.Declared(d.Node), v.Text())
		if named == nil || v.IsSecret() {
			return f, false
		}
		f.Label = "this is the resource's name, not its id"
		return guest.Trail(f, v, "the name").Helpf("write {get_resource: %s}", named.Resource.Name), true
	case to.Provider != nil:
		f.Label = "this is the id of a nested stack"
		f = guest.Also(f, to.Resource.TypeSpan, "%q is a provider template with no OS::stack_id output", guest.Name(to))
		f = f.Helpf("add an output OS::stack_id to %s, whose value is get_resource of its %s", path.Base(to.Provider.File.Name()), property)
	case pass.Target != nil && pass.Target.Types[to.Type] != nil: // a cloud's own type may be one
		return f, false
	default:
		f = guest.Also(f, to.Resource.TypeSpan, "%q is of type %s", guest.Name(to), to.Type)
		f = f.Helpf("refer to a resource of type %s", usual)
		if to.Child != nil && property == "server" {
			f = f.Helpf("use an OS::Heat::SoftwareDeploymentGroup, with the group's refs_map attribute as its servers")
		}
	}
	return guest.Mappings(guest.Trail(f, v, "the reference"), to), true
}
