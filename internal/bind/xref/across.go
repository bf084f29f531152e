package xref

import (
	"slices"
	"strings"

	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/types/trait"
	"github.com/hotc-project/hotc/ir"
)

// This file has the names that one template writes and another declares:
// properties and attributes.

// properties adds the keys of a definition's properties, and of its members'.
func (w *walker) properties(d Definition) {
	keys := w.keys(d.Properties)
	if d.Type.Call() != nil {
		for _, key := range keys {
			w.addUnsure(Parameter, key)
		}
		return
	}
	for _, m := range w.Meanings(d) {
		for _, key := range keys {
			switch {
			case m.Template != nil:
				w.add(Parameter, key, []*File{m.Template})
			case m.Type.Properties.Field(key.name) != nil:
				key.obstacle = "is also a property of " + m.Type.Name
				w.add(Parameter, key, nil)
			}
		}
		for _, member := range m.Members(d) {
			if member.Properties != d.Properties {
				w.properties(member)
			}
		}
		if template := w.remoteTemplate(m, d); template != nil {
			for _, key := range w.keys(d.Properties.Get("parameters")) {
				w.add(Parameter, key, []*File{template})
			}
		}
	}
}

// keys returns the wanted keys of a map. Those that a function gives are one word.
func (w *walker) keys(e *ir.Expr) (keys []word) {
	if e.Call() != nil {
		return []word{valueWord(e)}
	}
	for _, pair := range e.Entries() {
		if key := keyWord(pair, Key); w.wanted(key) {
			keys = append(keys, key)
		}
	}
	return keys
}

func (w *walker) getAttr(use ir.Use) {
	path := collect.Map(use.Path, valueWord)
	if len(path) == 0 { // all attributes, by their names
		path = []word{{span: use.Name.Span, form: Computed}}
	}
	if !slices.ContainsFunc(path, func(step word) bool { return w.wanted(step) || strings.Contains(step.name, ".") }) {
		return
	}
	resource := valueWord(use.Name)
	if resource.form != Computed {
		w.attribute(w.file.Resource(resource.name), path)
		return
	}
	for _, s := range w.file.Symbols(Resource) { // it may be any of them
		from := len(w.found)
		w.attribute(w.file.definition(s.Key, s.Value), path)
		for i := from; i < len(w.found); i++ {
			w.found[i].Unsure = true
		}
	}
}

// attribute adds the names in a path that get_attr follows from a definition.
func (w *walker) attribute(d Definition, path []word) {
	if len(path) == 0 {
		return
	}
	name := path[0]
	var inner word
	var rest []word // the path from the resource that resource.NAME names
	reaches := strings.HasPrefix(name.name, "resource.")
	if reaches {
		parts := name.split(3)
		inner, rest = parts[1], slices.Concat(parts[2:], path[1:])
	}
	if d.Type.Call() != nil {
		if w.addUnsure(Output, name); reaches {
			w.addUnsure(Resource, inner)
		}
		return
	}
	for _, m := range w.Meanings(d) {
		switch {
		case m.Template != nil && reaches:
			w.add(Resource, inner, []*File{m.Template})
			w.attribute(m.Template.Resource(inner.name), rest)
		case m.Template != nil:
			w.add(Output, name, []*File{m.Template})
		case name.name == "outputs" && w.remoteTemplate(m, d) != nil:
			output := append(path[1:len(path):len(path)], word{span: name.span, form: Computed})[0]
			w.add(Output, output, []*File{w.remoteTemplate(m, d)})
		case m.Type.Attributes.Field(name.name) != nil:
			if AsksMembers(name.name) {
				w.ofMembers(m, d, path[1:])
			}
			name := name
			name.obstacle = "is also an attribute of " + m.Type.Name
			w.add(Output, name, nil)
		case reaches:
			w.ofMembers(m, d, rest)
		case !m.Traits().Group.Is(trait.Scaled): // which passes no other attribute on
			w.ofMembers(m, d, path)
		}
	}
}

func (w *walker) ofMembers(m Meaning, group Definition, path []word) {
	for _, member := range m.Members(group) {
		w.attribute(member, path)
	}
}

// AsksMembers reports whether a group's attribute is followed by one of its members'.
func AsksMembers(attribute string) bool {
	return attribute == "attributes" || attribute == "outputs" || attribute == "outputs_list"
}
