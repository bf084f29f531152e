package xref

import (
	"cmp"

	"github.com/hotc-project/hotc/internal/bind"
	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/input"
	"github.com/hotc-project/hotc/internal/schemas"
	"github.com/hotc-project/hotc/internal/types/trait"
	"github.com/hotc-project/hotc/ir"
)

// A source is where a mapping is written.
type source struct {
	environment *File
	resource    string // the only resource that it is for, or ""
}

// MappedTypes returns the type names that any environment maps, in order.
func (x *Index) MappedTypes() []string { return x.registry().Mapped() }

// A Definition is a resource or a group's member, with the file that has it.
type Definition struct {
	bind.Definition
	File *File
}

// Resource returns the definition of a template's resource. Its Type is nil if
// there is no such resource.
func (f *File) Resource(name string) Definition {
	return f.definition(name, f.Root.Get(f.Word("resources"), name))
}

func (f *File) definition(name string, body *ir.Expr) Definition {
	return Definition{bind.Resource(f.Version(), name, body), f}
}

// Definitions returns a template's resources that have a type, each followed by
// its members.
func (x *Index) Definitions(f *File) (all []Definition) {
	seen := map[*ir.Expr]bool{}
	var add func(Definition)
	add = func(d Definition) {
		if d.Type == nil || seen[d.Type] {
			return
		}
		all, seen[d.Type] = append(all, d), true
		for _, m := range x.Meanings(d) {
			for _, member := range m.Members(d) {
				add(member)
			}
		}
	}
	for _, s := range f.Symbols(Resource) {
		add(f.definition(s.Key, s.Value))
	}
	return all
}

// DefinitionAt returns the definition whose type's name is at an offset, if there is one.
func (x *Index) DefinitionAt(f *File, offset int) (Definition, bool) {
	for _, d := range x.Definitions(f) {
		if d.Type.Kind == ir.ScalarExpr && Touches(d.Type.Span, offset, offset) {
			return d, true
		}
	}
	return Definition{}, false
}

// MappingAt returns the name or the target of an environment's mapping at an offset,
// and all that the mapping leads to.
func (x *Index) MappingAt(f *File, offset int) (ir.Span, []Meaning) {
	for _, m := range f.Registry.Mappings {
		for _, span := range []ir.Span{m.NameSpan, m.TargetSpan} {
			if !Touches(span, offset, offset) {
				continue
			}
			if provider := x.template(m.File); provider != nil {
				return span, []Meaning{{Template: provider}}
			}
			return span, x.MeaningsOf(m.Target, f, "")
		}
	}
	return ir.Span{}, nil
}

// A Meaning is a template or a catalog type that a type's name can stand for.
type Meaning struct {
	Template *File
	Type     *schemas.ResourceType
	Chain    []*ir.Mapping
}

// Meanings returns all that a definition's type stands for in any environment
// that is for its file, or else in any at all. The catalog's own comes last.
func (x *Index) Meanings(d Definition) []Meaning {
	name, _ := d.Type.Text()
	return x.MeaningsOf(name, d.File, d.Name)
}

// MeaningsOf is like Meanings, for a name that need not be written yet.
func (x *Index) MeaningsOf(typeName string, in *File, resource string) []Meaning {
	if bind.IsTemplate(typeName) && in.Role == input.Template {
		if template := x.template(cmp.Or(in.Module.Links[typeName], in.Resolve(typeName))); template != nil {
			return []Meaning{{Template: template}}
		}
	}
	joined := x.registry()
	fits := func(m *ir.Mapping) bool { // inside a provider template, its own mapping is switched off
		only := joined.sources[m].resource
		return m.File != in.Name && (only == "" || resource == "" || only == resource)
	}
	results := joined.All(typeName, func(m *ir.Mapping) bool { return fits(m) && x.Audience(joined.sources[m].environment, Anyone).has[in] })
	if len(results) == 0 {
		results = joined.All(typeName, fits)
	}
	return collect.Map(results, func(r bind.Result) Meaning { return Meaning{x.template(r.File), r.Type, r.Chain} })
}

// Traits returns those of the catalog type. A template has none.
func (m Meaning) Traits() *trait.Type { return bind.Result{Type: m.Type}.Traits() }

// Equal reports whether two meanings are the same, by whatever mappings.
func (m Meaning) Equal(other Meaning) bool {
	return m.Template == other.Template && m.Type == other.Type
}

// Members returns what d makes its members from, if m is a group or a chain.
func (m Meaning) Members(d Definition) []Definition {
	return collect.Map(d.Members(m.Traits().Group), func(member bind.Definition) Definition { return Definition{member, d.File} })
}

// remoteTemplate returns the template that a remote stack reads by get_file, or nil.
func (x *Index) remoteTemplate(m Meaning, d Definition) *File {
	if e := d.Properties.Get(m.Traits().Heat.Template); e != nil {
		if ref, is := e.Term.(*ir.FileRef); is {
			return x.template(d.File.Links[ref.Args.Span])
		}
	}
	return nil
}
