package eval

import (
	"cmp"
	"fmt"
	"path"
	"strings"

	"github.com/hotc-project/hotc/internal/bind"
	"github.com/hotc-project/hotc/internal/function"
	"github.com/hotc-project/hotc/internal/library"
	"github.com/hotc-project/hotc/internal/rulename"
	"github.com/hotc-project/hotc/ir"
)

// resolveType finds what the node's type name means. links are those of the file
// in which the name is written.
func (n *node) resolveType(name string, links map[string]string) {
	r := n.stack.run
	if name == "" {
		return
	}
	if bind.IsTemplate(name) {
		key, linked := links[name]
		if n.Provider = r.lookup(key); !linked {
			n.typeNotLoaded(name)
		}
		return
	}
	result := n.stack.registry.Resolve(name, n.name())
	n.Mappings, n.kind, n.Provider = result.Chain, result.Type, r.lookup(result.File)
	switch {
	case result.Type != nil:
		n.Type = result.Type.Name
	case result.Loop:
		n.frame(actual).fail(function.Linked, n.withMappings(ir.Errorf(ruleCycle, n.Resource.TypeSpan, "the resource_registry maps %s in a circle", name)))
	case n.IsLibrary():
	case result.File != "":
		n.checkFacade(n.frame(actual), name)
	case !r.program.Environment.Partial:
		n.frame(actual).fail(function.Linked, n.unknownType(name))
	}
}

// typeNotLoaded reports a template's name that was computed. The client sends
// only the files that it finds after a key "type".
func (n *node) typeNotLoaded(name string) {
	if strings.HasPrefix(name, "http://") || strings.HasPrefix(name, "https://") {
		return // Heat fetches these itself
	}
	d := ir.Errorf(rulename.MissingFile, n.Resource.TypeSpan, "template %q is not loaded, since its name is not written after type:", name)
	n.frame(actual).fail(function.Linked, d.Helpf("map a type name to the file in a resource_registry, and use that name"))
}

func (n *node) unknownType(name string) ir.Diagnostic {
	scope := n.stack.registry
	d := ir.Errorf(rulename.UnknownType, n.Resource.TypeSpan, "there is no resource type %q", name)
	if len(n.Mappings) > 0 {
		last := n.Mappings[len(n.Mappings)-1]
		d = ir.Errorf(rulename.UnknownType, last.TargetSpan, "%s is mapped to %q, and there is no such type", last.Name, last.Target).
			Also(n.Resource.TypeSpan, "it is used here")
		name = last.Target
	}
	d = d.Helpf("map it to a template in an environment's resource_registry, and pass that file with -e")
	if hidden := scope.Hides(name); hidden != nil {
		return d.Also(hidden.NameSpan, "this mapping does not apply inside its own template").Helpf("a provider template cannot use the type that it provides")
	}
	if strings.HasSuffix(name, ".yml") {
		return d.Helpf("Heat takes a type for a template only if it ends in .yaml or .template")
	}
	const typicalTypes = 250
	if !n.stack.run.mayCompare(max(typicalTypes, len(n.stack.run.program.Environment.Registry.Mappings))) {
		return n.withFamily(d, name)
	}
	if slip := d.Suggest(name, scope.Names()); slip.Help != d.Help {
		return slip
	}
	return n.withFamily(d, name)
}

// withFamily is for a type that is no slip. A cloud's plug-in gives many types at once.
func (n *node) withFamily(d ir.Diagnostic, name string) ir.Diagnostic {
	parts := strings.Split(name, "::")
	if len(parts) == 1 {
		return d
	}
	family := strings.Join(parts[:min(2, len(parts)-1)], "::") + "::"
	if !n.stack.run.catalog.HasFamily(family) {
		name = family + "*"
	}
	d.Cause.Text = "of " + name
	d.Help += fmt.Sprintf("; or if the cloud has a plug-in for it, put types: {%q: {}} in a target", name)
	return d
}

// withMappings adds the registry entries that gave the node its type.
func (n *node) withMappings(d ir.Diagnostic) ir.Diagnostic {
	const shown = 8
	for _, m := range n.Mappings[:min(shown, len(n.Mappings))] {
		d = d.Also(m.TargetSpan, "%s is mapped to %s here", m.Name, m.Target)
	}
	return d
}

func (n *node) templateName() string {
	return cmp.Or(library.TypeOf(n.Provider.File.Name()), path.Base(n.Provider.File.Name()))
}
