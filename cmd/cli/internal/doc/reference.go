package doc

import (
	"fmt"
	"slices"

	"github.com/hotc-project/hotc/compiler"
	"github.com/hotc-project/hotc/internal/bind"
	"github.com/hotc-project/hotc/internal/conform"
	"github.com/hotc-project/hotc/internal/describe"
	"github.com/hotc-project/hotc/internal/input"
	"github.com/hotc-project/hotc/internal/library"
	"github.com/hotc-project/hotc/internal/markdown"
	"github.com/hotc-project/hotc/internal/schemas"
	"github.com/hotc-project/hotc/internal/types"
	"github.com/hotc-project/hotc/internal/types/trait"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/ir/catalog"
)

// A Reference has a page, for a terminal, on each resource type and each function.
type Reference struct {
	Catalog *schemas.Catalog
	Direct  catalog.Backend // the one that runs without Heat
}

// Names returns those that have a page.
func (r Reference) Names() []string {
	return slices.Concat(r.Catalog.Names(), library.Types(), functions())
}

// Page returns "" for a name that has none.
func (r Reference) Page(name string) string {
	var p text
	p.paragraph("# " + name)
	switch meant := bind.BuiltIn(r.Catalog, name); {
	case slices.Contains(functions(), name):
		p.function(name)
	case slices.Contains(library.Types(), name):
		p.libraryType(name)
	case meant == nil:
		return ""
	default:
		if meant.Name != name {
			p.paragraph("This is another name for " + meant.Name + ".")
		}
		r.resourceType(&p, meant)
	}
	return p.String()
}

func (r Reference) resourceType(p *text, t *schemas.ResourceType) {
	p.paragraph(r.Catalog.Describe(t.Name))
	facts, traits := describe.Support(t.Support), types.Of(t.Name)
	if traits.Successor != "" && t.Support.Substitute == "" {
		facts = append(facts, "Use "+traits.Successor+" in its place")
	}
	if t.Service.Name != "" {
		facts = append(facts, "It needs "+t.Service.Title())
	}
	if traits.Holds == trait.Data {
		facts = append(facts, "It holds data, so apply does not replace it unless that is allowed")
	}
	runs := "does not run"
	if slices.Contains(r.Direct.Types, t.Name) {
		runs = "runs"
	}
	p.paragraph(markdown.Plain(sentences(append(facts, fmt.Sprintf("The %s backend %s it.", r.Direct.Name, runs)))))

	p.fields("Properties", t.Properties, func(f *ir.Field, path []string) []string {
		facts := slices.Concat([]string{markdown.Text(r.Catalog.Describe(t.Name, path...))}, describe.Property(f), describe.Support(f.Support))
		if len(path) == 1 {
			facts = append(facts, describe.Change(t.Name, f))
		}
		return facts
	})
	p.fields("Attributes", t.Attributes, func(f *ir.Field, _ []string) []string { return describe.Support(f.Support) })
	if t.UpdatePolicy != nil {
		p.fields("update_policy", t.UpdatePolicy, func(f *ir.Field, _ []string) []string { return describe.Property(f) })
	}
}

func (p *text) libraryType(name string) {
	m := compiler.New(compiler.Disk()).Document(library.File(name), input.Template).Module
	p.paragraph(m.Description)
	p.paragraph("It is a provider template of hotc's library, which every backend runs.")
	p.fields("Properties", conform.ProviderSchema(m), func(f *ir.Field, _ []string) []string {
		withDefault := *f
		withDefault.Default = m.Parameter(f.Name).Default.Data()
		return append([]string{markdown.Text(f.Description)}, describe.Property(&withDefault)...)
	})
	outputs := &ir.Type{Kind: ir.MapType}
	for _, o := range m.Outputs {
		outputs.Fields = append(outputs.Fields, &ir.Field{Name: o.Name, Type: ir.AnyType.Plain(), Description: o.Description})
	}
	p.fields("Attributes", outputs, func(f *ir.Field, _ []string) []string { return []string{markdown.Text(f.Description)} })
}
