package analyzer

import (
	"slices"
	"strings"

	"github.com/hotc-project/hotc/internal/library"
	"github.com/hotc-project/hotc/internal/rulename"
	"github.com/hotc-project/hotc/internal/schemas"
	"github.com/hotc-project/hotc/internal/spelling"
	"github.com/hotc-project/hotc/ir"
)

// softenTypes is for a template whose environment is not known. That may map any
// name, so an unknown type stays an error only if it is plainly a slip.
func softenTypes(graph *ir.Graph, types *schemas.Catalog, found []ir.Diagnostic) []ir.Diagnostic {
	if !slices.ContainsFunc(found, func(d ir.Diagnostic) bool { return d.Rule == rulename.UnknownType }) {
		return found
	}
	written := map[ir.Span]string{}
	for n := range graph.AllNodes() {
		if n.Type == "" && n.Provider == nil {
			written[n.Resource.TypeSpan] = n.Resource.Type
		}
	}
	names := slices.Concat(types.Names(), library.Types())
	for i, d := range found {
		if name := written[d.Span]; d.Rule == rulename.UnknownType && !isSlip(name, names) {
			found[i] = d.AtMost(ir.Warning)
			found[i].Edits = nil
			found[i].Effect = "Heat refuses the stack, unless a plug-in or an environment from outside the project gives the type"
		}
	}
	return found
}

// softenPlaceholders lowers what is found in a value such as "{{ size }}", which
// Ansible or another tool fills in before Heat sees the file.
func softenPlaceholders(found []ir.Diagnostic) []ir.Diagnostic {
	for i, d := range found {
		if text := d.Span.Text(); strings.HasPrefix(text, `"{{`) || strings.HasPrefix(text, `'{{`) {
			found[i] = d.AtMost(ir.Warning)
		}
	}
	return found
}

// softenDefaults lowers what is wrong with a default that parameter_defaults
// replaces. Heat refuses that only in a root, and this template may be a provider.
func softenDefaults(program *ir.Program, found []ir.Diagnostic) []ir.Diagnostic {
	for i, d := range found {
		inDefault := func(p *ir.Parameter) bool {
			return p.Default != nil && p.Default.Span.Contains(d.Span) &&
				slices.ContainsFunc(program.Environment.Defaults, func(b *ir.Binding) bool { return b.Name == p.Name })
		}
		if d.Severity == ir.Error && slices.ContainsFunc(program.Root.Parameters, inDefault) {
			found[i] = d.AtMost(ir.Warning)
		}
	}
	return found
}

// isSlip reports whether a name is a built-in type misspelt, or a path that Heat
// does not take for a template.
func isSlip(name string, builtIn []string) bool {
	if _, certain := spelling.Nearest(name, builtIn); certain || strings.HasSuffix(name, ".yml") {
		return true
	}
	bare := strings.ReplaceAll(name, ":", "")
	return slices.ContainsFunc(builtIn, func(other string) bool { return strings.EqualFold(bare, strings.ReplaceAll(other, ":", "")) })
}
