package resource

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/hotc-project/hotc/analyzer/internal/builtin"
	"github.com/hotc-project/hotc/analyzer/internal/edit"
	"github.com/hotc-project/hotc/analyzer/internal/guest"
	"github.com/hotc-project/hotc/analyzer/internal/property"
	"github.com/hotc-project/hotc/analyzer/rule"
	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/schemas"
	"github.com/hotc-project/hotc/internal/types"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/ir/catalog"
)

var _ = builtin.Define(rule.Rule{
	Name:     "retired",
	Summary:  "a resource type that Heat still accepts but no longer makes",
	Severity: ir.Warning,
	Run:      findRetired,
})

var _ = builtin.Define(rule.Rule{
	Name:     "deprecated",
	Summary:  "a type, a property or an attribute that works but is on its way out",
	Severity: ir.Info,
	Run:      findDeprecated,
})

// declarations has one node for each way in which a declaration is resolved.
var declarations = rule.Fact[[]*ir.Node]{Compute: func(pass *rule.Pass) (list []*ir.Node) {
	type key struct {
		at       ir.Span
		typeName string
	}
	keyOf := func(n *ir.Node) key { return key{n.Resource.TypeSpan, n.Type} }
	// A template's first stack repeats nothing, so only what differs from that needs to be remembered.
	firsts, seen := map[*ir.Module]*ir.Stack{}, map[key]bool{}
	for stack := range pass.Graph.Stacks() {
		first := collect.Cached(&firsts, stack.Module, func() *ir.Stack { return stack })
		for i, n := range stack.Nodes {
			if n.Type == "" || n.Exists == ir.No || stack != first && i < len(first.Nodes) && first.Nodes[i].Exists != ir.No && keyOf(first.Nodes[i]) == keyOf(n) {
				continue
			}
			if (stack == first && stack.Module != nil || collect.IsNew(seen, keyOf(n))) && schemas.For(pass.Target).Type(n.Type) != nil {
				list = collect.Push(list, n)
			}
		}
	}
	return list
}}

func isRetired(t *schemas.ResourceType) bool {
	return t.Support.Status == schemas.Retired || t.Placeholder && t.Support.Status != ""
}

func isDeprecated(s ir.Support) bool { return s.Status == "DEPRECATED" || s.Status == "HIDDEN" }

func findRetired(pass *rule.Pass) {
	for _, n := range declarations.Of(pass) {
		t := schemas.For(pass.Target).Type(n.Type)
		if !isRetired(t) {
			continue
		}
		d := pass.Findingf(n.Resource.TypeSpan, "%s is retired%s", t.Name, fromRelease(t.Support))
		d.Effect = "where it is retired, Heat accepts the resource, makes nothing, and gives null for every attribute"
		pass.Report(n, withSuccessor(d, n, t))
	}
}

// fromRelease names the release that retired a type, if that came after Zed.
func fromRelease(s ir.Support) string {
	const zed = 19
	major, _, _ := strings.Cut(s.Since, ".")
	if version, _ := strconv.Atoi(major); version > zed && version-zed < len(catalog.Releases()) {
		return " from release " + catalog.Releases()[version-zed] + " on"
	}
	return ""
}

func withSuccessor(d ir.Diagnostic, n *ir.Node, t *schemas.ResourceType) ir.Diagnostic {
	d = guest.OwnMappings(d, n)
	if name := cmp.Or(types.Of(t.Name).Successor, t.Support.Substitute); name != "" {
		return d.Helpf("use %s", name)
	}
	return d.Helpf("Heat has no type that takes its place: remove it, or map it to a template of your own")
}

func findDeprecated(pass *rule.Pass) {
	for _, n := range declarations.Of(pass) {
		t := schemas.For(pass.Target).Type(n.Type)
		if isRetired(t) {
			continue
		}
		if isDeprecated(t.Support) {
			d := withSuccessor(pass.Findingf(n.Resource.TypeSpan, "%s is deprecated", t.Name), n, t)
			if t.Support.Substitute != "" {
				d.Edits = edit.Rename(n.Resource.TypeSpan, t.Name, t.Support.Substitute)
			}
			pass.Report(n, d)
		}
		checkKeys(pass, t, property.Field{Value: n.Given, Node: n}, t.Properties, nil)
		checkAttributes(pass, n)
	}
}

// checkKeys looks for deprecated keys at any depth. names is the path without indexes.
func checkKeys(pass *rule.Pass, t *schemas.ResourceType, f property.Field, schema *ir.Type, names []string) {
	if schema.Elem != nil {
		for _, item := range f.Elements() {
			checkKeys(pass, t, item, schema.Elem, names)
		}
	}
	for _, e := range f.Entries() {
		switch field := schema.Field(e.Key); {
		case field == nil:
		case isDeprecated(field.Support):
			pass.Report(f.Node, oldKey(t, f, append(slices.Clip(names), e.Key)))
		case e.Value.Len() > 0:
			checkKeys(pass, t, f.Key(e.Key), field.Type, append(slices.Clip(names), e.Key))
		}
	}
}

func oldKey(t *schemas.ResourceType, parent property.Field, path []string) ir.Diagnostic {
	key := path[len(path)-1]
	d := ir.Errorf("", parent.Key(key).Place(), "property %s of %s is deprecated", key, t.Name).Helpf("leave it out if you can")
	written, exact := parent.Written()
	exact = exact && written.Pair(key) != nil
	if exact {
		d.Span = written.Pair(key).KeySpan
	}
	for _, tr := range t.Translations {
		name := tr.Path[len(tr.Path)-1]
		switch {
		case tr.Rule == schemas.Add && strings.Contains(tr.Value.PythonText(), "$"+key):
			d = d.Helpf("use %s, which is a list", name)
		case tr.Rule == schemas.Replace && slices.Equal(tr.From, path):
			d = d.Helpf("use %s", name)
			// A type that is mapped here may be a template with the old name elsewhere.
			if exact && written.Pair(name) == nil && len(tr.Path) == len(path) && len(parent.Node.Mappings) == 0 {
				d.Edits = edit.Rename(d.Span, key, name)
			}
		}
	}
	return d
}

func checkAttributes(pass *rule.Pass, n *ir.Node) {
	for _, edge := range n.Edges {
		if edge.Reason != ir.UsesAttribute || edge.To.Type == "" {
			continue
		}
		if t := schemas.For(pass.Target).Type(edge.To.Type); t != nil {
			if field := t.Attributes.Field(edge.Detail); field != nil && isDeprecated(field.Support) {
				pass.Report(n, pass.Findingf(edge.Span, "attribute %s of %s is deprecated", field.Name, t.Name))
			}
		}
	}
}
