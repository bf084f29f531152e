package eval

import (
	"strings"

	"github.com/hotc-project/hotc/internal/function"
	"github.com/hotc-project/hotc/internal/inspect"
	"github.com/hotc-project/hotc/internal/rulename"
	"github.com/hotc-project/hotc/ir"
)

// The properties of the library's configs that the evaluator knows of.
const (
	hostedOn     = "hosted_on"
	removeConfig = "remove_config"
)

func (s *Stack) inLibrary() bool { return ir.InLibrary(s.module.File) }

// placed returns a declaration as findings should show it. One in the library
// has the name and the type of the user's resource as its place.
func (s *Stack) placed(resource *ir.Resource) *ir.Resource {
	if !s.inLibrary() || s.record.Parent == nil {
		return resource
	}
	moved, user := *resource, s.record.Parent.Resource
	moved.NameSpan, moved.TypeSpan = user.NameSpan, user.TypeSpan
	return &moved
}

// forUser moves a finding from the library to the line that causes it.
func (s *Stack) forUser(d ir.Diagnostic) ir.Diagnostic {
	if s.inLibrary() && s.record.Parent != nil {
		d.Span = s.record.Parent.UsersPlace(d.Span)
	}
	return inspect.WithoutLibrary(d)
}

// isHostable reports whether the node is one of the library's configs.
func (n *node) isHostable() bool { return n.IsLibrary() && n.Provider.Parameter(hostedOn) != nil }

// checkHosting checks the properties that make a library config deploy itself.
func (n *node) checkHosting(f frame) {
	host := n.Given.Get(hostedOn)
	if host.Kind() == ir.MapKind {
		d := ir.Errorf(rulename.HostedOn, n.Place(hostedOn), "hosted_on takes a server, or a map with the one key where")
		if _, selects := host.Lookup(selectorKey); selects && host.Len() == 1 {
			d = ir.Errorf(rulename.HostedOn, d.Span, "a selector works only where it is written out, on a resource that is not a group's member")
		}
		n.Given = n.Given.With(hostedOn, f.fail(function.Evaluated, d.Helpf("name the server with get_resource")))
	}
	if !n.Given.Get(removeConfig).Truthy() || host.IsHole() || host.Truthy() || n.stack.run.defaultFor(hostedOn) != nil {
		return
	}
	d := ir.Warningf(rulename.HostedOn, n.Place(removeConfig), "remove_config has no effect without hosted_on")
	f.warn(d.Helpf("add hosted_on, or deploy the removal with an OS::Heat::SoftwareDeployment whose action is DELETE"))
}

// helpWithOutput says how to read an output that a hosted config declares.
func (n *node) helpWithOutput(d ir.Diagnostic, name ir.Value) ir.Diagnostic {
	if !n.isHostable() || name.IsSecret() || strings.HasPrefix(name.Text(), "deploy_") {
		return d
	}
	for _, output := range n.Given.Get("outputs").Items() {
		if ir.Equal(output.Get("name"), name) {
			return d.Helpf("with hosted_on, read it as resource.deployment.%s", name.Text())
		}
	}
	return d
}
