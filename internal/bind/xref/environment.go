package xref

import (
	"slices"

	"github.com/hotc-project/hotc/internal/bind"
	"github.com/hotc-project/hotc/ir"
)

func (w *walker) environment() {
	f := w.file
	named := func(section string, scope func(name string) []*File) {
		for _, pair := range f.Root.Get(section).Entries() {
			if key := keyWord(pair, Key); w.wanted(key) && (section != "parameter_merge_strategies" || pair.Key != "default") {
				w.add(Parameter, key, scope(pair.Key))
			}
		}
	}
	all := func(name string) []*File {
		return w.Audience(f, func(a Audience) bool { return declared(a.All, Parameter, name) }).All
	}
	given := func(name string) []*File {
		if f.Root.Get("parameters", name) != nil {
			return w.roots(f, name)
		}
		return all(name)
	}
	named("parameters", given)
	named("parameter_defaults", all)
	named("parameter_merge_strategies", given)
	for _, item := range f.Root.Get("encrypted_param_names").OneOrMany() {
		if name := valueWord(item); w.wanted(name) {
			w.add(Parameter, name, given(name.name))
		}
	}
	for _, entry := range f.Registry.Resources {
		roots := w.Audience(f, func(a Audience) bool { return bind.IsPattern(entry.Name) || declared(a.Roots, Resource, entry.Name) }).Roots
		w.entry(entry, roots, nil)
	}
	w.facades(f.Registry)
}

// entry adds a key under the registry's resources, which names a resource of
// some templates or a member of some groups, and the keys below it.
func (w *walker) entry(entry *ir.ResourceEntry, templates []*File, members []Definition) {
	key := wordAt(entry.Name, entry.NameSpan, Key)
	if bind.IsPattern(entry.Name) {
		key.form = Pattern
	}
	w.add(Resource, key, templates)
	if len(entry.Resources) == 0 {
		return
	}
	named := slices.Clone(members)
	for _, f := range templates {
		for _, s := range f.Symbols(Resource) {
			if s.Key == entry.Name || bind.Matches(entry.Name, s.Key) {
				named = append(named, f.definition(s.Key, s.Value))
			}
		}
	}
	templates, members = nil, nil
	for _, d := range named {
		for _, m := range w.Meanings(d) {
			if members = append(members, m.Members(d)...); m.Template != nil && !slices.Contains(templates, m.Template) {
				templates = append(templates, m.Template)
			}
		}
	}
	for _, inner := range entry.Resources {
		w.entry(inner, templates, members)
	}
}

// facades adds the names that a template must keep since it stands in for a
// catalog type.
func (w *walker) facades(registry ir.Registry) {
	for m := range registry.All() {
		provider, t := w.Index.template(m.File), bind.BuiltIn(w.Catalog, m.Name)
		if provider == nil || t == nil {
			continue
		}
		for kind, fields := range map[Kind][]*ir.Field{Parameter: t.Properties.Fields, Output: t.Attributes.Fields} {
			for _, field := range fields {
				if name := (word{name: field.Name, obstacle: "makes the template stand in for " + t.Name + ", which has that name"}); w.wanted(name) {
					w.found = append(w.found, Occurrence{Kind: kind, Name: name.name, Span: m.NameSpan, Scope: []*File{provider}, Unsure: true, Obstacle: name.obstacle})
				}
			}
		}
	}
}
