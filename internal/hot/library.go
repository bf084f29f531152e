package hot

import (
	"slices"

	"github.com/hotc-project/hotc/internal/bind"
	"github.com/hotc-project/hotc/internal/library"
	"github.com/hotc-project/hotc/internal/rulename"
	"github.com/hotc-project/hotc/ir"
)

// libraryFolder holds the library's files in a bundle, beside the root template.
const libraryFolder = "hotc-library/"

// Heat has no library, and applies the registry inside every template. So each use
// of a library type becomes the name of its file, and the mappings to it go:
// OS::Heat::SoftwareConfig must mean the real one again inside that file.

// leadsToLibrary returns the library's file that a name means in the root stack, or "".
func (u *uses) leadsToLibrary(name string) string {
	if file := u.given.Resolve(name, "").File; library.TypeOf(file) != "" {
		return file
	}
	return ""
}

func (u *uses) isDropped(m *ir.Mapping) bool { return m.File == "" && u.leadsToLibrary(m.Target) != "" }

// libraryFile returns the library's file that a type's name means, or "".
func (t template) libraryFile(d bind.Definition) string {
	e := d.Body.Get(d.TypeKey)
	if _, written := e.Text(); !written {
		return ""
	}
	nodes := t.uses.nodes[e.Span]
	if len(nodes) == 0 {
		if name, _ := e.Text(); !ir.InLibrary(t.module.File) {
			return t.uses.leadsToLibrary(name)
		}
		return ""
	}
	if !nodes[0].IsLibrary() || slices.ContainsFunc(nodes, func(n *ir.Node) bool { return n.Provider != nodes[0].Provider }) {
		return ""
	}
	t.uses.named[e.Span] = true
	return nodes[0].Provider.File.Name()
}

// unnamedUses maps the library's types that are computed, or that mean the library
// only in some places. It refuses what a registry cannot say to Heat.
func (u *unparser) unnamedUses(registry ir.Value) ir.Value {
	for n := range u.uses.graph.Nodes() {
		switch name := n.Resource.Type; {
		case n.Owner() != n:
			if chain := u.uses.sent.Resolve(name, "").Chain; len(chain) > 0 {
				u.refuse(chain[0].NameSpan, "Heat would apply this mapping inside %s too, which uses %s", library.TypeOf(n.Owner().Provider.File.Name()), name)
			}
		case !n.IsLibrary() || u.uses.named[n.Resource.TypeSpan]:
		case u.uses.catalog.Type(name) == nil && u.uses.leadsToLibrary(name) == n.Provider.File.Name():
			registry = registry.With(name, ir.String(u.link(".", "", u.names[n.Provider.File.Name()])))
		default:
			u.refuse(n.Resource.TypeSpan, "Heat cannot be told that %s means a library type for %q", name, n.Address)
		}
	}
	return registry
}

func (u *unparser) refuse(span ir.Span, format string, args ...any) {
	u.faults = append(u.faults, ir.Errorf("unsupported", span, format, args...).
		Helpf("write the library type's own name after type:, and give types of your own names of their own"))
}

// selections gives the server that each selector stands for. A template has one
// text, so all its stacks must agree.
func (u *unparser) selections() map[*ir.Expr]string {
	servers := map[*ir.Expr]string{}
	var clashes []ir.Diagnostic
	for s := range u.uses.graph.Stacks() {
		for selector, server := range s.Selections {
			name := server.Resource.Name
			if other, met := servers[selector]; met && other != name {
				clashes = append(clashes, ir.Errorf(rulename.HostedOn, selector.Span, "this selects %q in one stack and %q in another, and Heat is sent one template for both", other, name).
					Helpf("choose the server with if and get_resource"))
			}
			servers[selector] = name
		}
	}
	u.faults = append(u.faults, ir.Merge(clashes)...)
	for n := range u.uses.graph.Nodes() {
		if e := n.Resource.Properties.Get("hosted_on"); n.IsLibrary() && e.Get("where") != nil && servers[e] == "" {
			u.faults = append(u.faults, ir.Errorf(rulename.HostedOn, e.Span, "the selector has no server yet, and Heat cannot run it").Helpf("give the parameters that it depends on"))
		}
	}
	return servers
}
