package index

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/hotc-project/hotc/internal/bind"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/ir/catalog"
)

// A mapping is an entry of some environment's registry.
type mapping struct {
	*ir.Mapping
	environment *File
	resource    string // the only resource that it is for, or ""
}

func (x *Index) addMappings(f *File, registry ir.Registry, resource string) {
	for _, m := range registry.Mappings {
		key := m.Name
		if m.File == "" && strings.HasSuffix(key, "*") {
			key = "*"
		}
		x.mappings[key] = append(x.mappings[key], mapping{m, f, resource})
		if provider := x.template(m.File); provider != nil {
			x.provided = append(x.provided, provider)
		}
	}
	for _, entry := range registry.Resources {
		x.addMappings(f, entry.Registry, entry.Name)
	}
}

// MappedTypes returns the type names that any environment maps, in order.
func (x *Index) MappedTypes() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(x.mappings)), func(name string) bool { return name == "*" })
}

// A Definition is a resource, or what a group makes its members from.
type Definition struct {
	File       *File
	Name       string // "" for a member
	Type       *ir.Expr
	Properties *ir.Expr
}

// Resource returns the definition of a template's resource. Its Type is nil if
// there is no such resource.
func (f *File) Resource(name string) Definition {
	return f.definition(name, f.Root.Get(f.Word("resources"), name))
}

func (f *File) definition(name string, body *ir.Expr) Definition {
	return Definition{f, name, body.Get(f.Word("type")), body.Get(f.Word("properties"))}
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
	Type     *catalog.ResourceType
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
	if bind.IsTemplate(typeName) && in.Role == Template {
		if template := x.template(cmp.Or(in.Module.Links[typeName], in.Resolve(typeName))); template != nil {
			return []Meaning{{Template: template}}
		}
	}
	s := search{Index: x, in: in, resource: resource, seen: map[string]bool{}}
	if s.follow(typeName, nil); len(s.found) == 0 {
		s.anywhere, s.seen = true, map[string]bool{}
		s.follow(typeName, nil)
	}
	return s.found
}

// A search follows all the mappings of a name.
type search struct {
	*Index
	in       *File
	resource string
	anywhere bool // environments for other templates count too
	seen     map[string]bool
	found    []Meaning
}

func (s *search) follow(name string, chain []*ir.Mapping) {
	const maxNames = 1000 // wildcards can make ever longer names
	if s.seen[name] || len(s.seen) > maxNames {
		return
	}
	s.seen[name] = true
	for _, m := range slices.Concat(s.mappings[name], s.mappings["*"]) {
		target, matches := rewrite(m.Mapping, name)
		if !matches || !s.applies(m) {
			continue
		}
		if longer := append(slices.Clip(chain), m.Mapping); m.File == "" {
			s.follow(target, longer)
		} else if template := s.template(m.File); template != nil {
			s.found = append(s.found, Meaning{Template: template, Chain: longer})
		}
	}
	if t := s.builtIn(name); t != nil {
		s.found = append(s.found, Meaning{Type: t, Chain: chain})
	} else if template := s.template(ir.LibraryFile(name)); template != nil {
		s.found = append(s.found, Meaning{Template: template, Chain: chain})
	}
}

func (s *search) applies(m mapping) bool {
	switch {
	case m.File == s.in.Name: // inside a provider template, its own mapping is switched off
		return false
	case m.resource != "" && s.resource != "" && m.resource != s.resource:
		return false
	}
	return s.anywhere || s.Audience(m.environment, Anyone).has[s.in]
}

func (x *Index) builtIn(name string) *catalog.ResourceType {
	for _, alias := range x.Catalog.Aliases() {
		if target, matches := rewrite(alias, name); matches {
			return x.Catalog.Type(target)
		}
	}
	return x.Catalog.Type(name)
}

func rewrite(m *ir.Mapping, name string) (target string, matches bool) {
	prefix, isWildcard := strings.CutSuffix(m.Name, "*")
	if !isWildcard || m.File != "" {
		return m.Target, m.Name == name
	}
	rest, matches := strings.CutPrefix(name, prefix)
	if start, open := strings.CutSuffix(m.Target, "*"); open {
		return start + rest, matches
	}
	return m.Target, matches
}

// The catalog types that hold definitions or templates in their properties.
const (
	ResourceGroup = "OS::Heat::ResourceGroup"
	ScalingGroup  = "OS::Heat::AutoScalingGroup"
	ResourceChain = "OS::Heat::ResourceChain"
	RemoteStack   = "OS::Heat::Stack"
)

// MemberKey returns the property in which a group defines its members, or "".
func (m Meaning) MemberKey() string {
	switch {
	case m.Is(ResourceGroup):
		return "resource_def"
	case m.Is(ScalingGroup):
		return "resource"
	}
	return ""
}

// Equal reports whether two meanings are the same, by whatever mappings.
func (m Meaning) Equal(other Meaning) bool {
	return m.Template == other.Template && m.Type == other.Type
}

// Is reports whether m is the catalog type of that name.
func (m Meaning) Is(name string) bool { return m.Type != nil && m.Type.Name == name }

// Members returns what d makes its members from, if m is a group or a chain.
// What a function computes is a definition with that call for its parts.
func (m Meaning) Members(d Definition) []Definition {
	if m.Is(ResourceChain) {
		types, properties := d.Properties.Get("resources"), d.Properties.Get("resource_properties")
		if types == nil || types.Kind != ir.ListExpr {
			return []Definition{{File: d.File, Type: types, Properties: properties}}
		}
		members := make([]Definition, len(types.Items))
		for i, item := range types.Items {
			members[i] = Definition{File: d.File, Type: item, Properties: properties}
		}
		return members
	}
	if m.MemberKey() == "" {
		return nil
	}
	body := d.Properties.Get(m.MemberKey())
	for _, e := range []*ir.Expr{d.Properties, body} {
		if e.Call() != nil {
			return []Definition{{File: d.File, Type: e, Properties: e}}
		}
	}
	return []Definition{{File: d.File, Type: body.Get("type"), Properties: body.Get("properties")}}
}

// remoteTemplate returns the template that an OS::Heat::Stack reads by get_file, or nil.
func (x *Index) remoteTemplate(d Definition) *File {
	return x.template(d.File.Links[d.Properties.Get("template", "get_file").Place()])
}
