package heat

import (
	"slices"

	"github.com/hotc-project/hotc/internal/bind"
	"github.com/hotc-project/hotc/internal/hot"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime"
	"github.com/hotc-project/hotc/runtime/internal/planner"
)

// Heat does not show every value: not a hidden parameter that the run keeps, not every
// attribute, and not the properties of a resource whose events it has purged. Such a
// value is as it was if its text is, and all that the text names.

// A pair of templates is one as Heat holds it and as it will be sent. held is null if Heat has none.
type pair struct {
	held, sent ir.Value
	dialect
}

func (p pair) differs(path ...string) bool {
	return !ir.Equal(p.held.Get(path...), p.sent.Get(path...))
}

func (w *world) templatesOf(m *ir.Module) pair {
	p, met := w.templates[m]
	if !met {
		if p.held, p.sent = w.template, w.bundle.Template; m != w.Program.Root {
			name := w.bundle.Names[m.File.Name()]
			// Heat's client sends templates as JSON too. Any other text counts as another.
			p.held, _ = ir.ParseJSON(w.files.Get(name).Text())
			p.sent, _ = ir.ParseJSON(w.bundle.Files[name])
		}
		// Another library gives the same results, and what it changes in a resource shows in the values.
		if p.held, p.sent = hot.WithoutMetadata(p.held), hot.WithoutMetadata(p.sent); ir.InLibrary(m.File) && !p.held.IsNull() {
			p.held = p.sent
		}
		p.dialect = dialectOf(p.sent)
		w.templates[m] = p
	}
	return p
}

// hasMetItsText reports whether a resource is as the templates and values that Heat holds
// make it. An update that has failed may not have come to it.
func (w *world) hasMetItsText(r *row) bool { return w.isSettled(w.stackID) && w.isSettled(r.holder) }

// redeclares reports whether a parameter may take the same input for another value.
func (p pair) redeclares(name string) bool {
	return slices.ContainsFunc([]string{"type", "default", "Type", "Default"}, func(key string) bool { return p.differs(p.parameters, name, key) })
}

// A part is a piece of a node's definition.
type part struct {
	node     *ir.Node
	section  section
	property string // "" for all
}

type section uint8

const (
	inProperties section = iota
	inMetadata
)

// edited reports whether a part may give another value than it did.
func (w *world) edited(p part) bool {
	edited, met := w.edits[p]
	if !met {
		edited = w.findEdit(p)
		w.edits[p] = edited
	}
	return edited
}

func (w *world) findEdit(p part) bool {
	n := p.node
	if group := n.Stack.Parent; n.Stack.Module == nil {
		return w.edited(part{node: group, property: bind.MemberKey(group.Type)})
	}
	t := w.templatesOf(n.Stack.Module)
	path := []string{t.resources, n.Address.Name(), t.properties}
	if t.held.Get(path[:2]...).IsNull() {
		return true
	}
	if p.section == inMetadata {
		path[2] = t.metadata
	} else if _, written := t.sent.Get(path...).Lookup(p.property); written {
		path = append(path, p.property)
	} else if p.property != "" && !n.Resource.Properties.IsComputed() {
		return t.differs(append(path, p.property)...)
	}
	return t.differs(path...) || w.namesEdit(n, t.sent.Get(path...), map[string]bool{})
}

// namesEdit reports whether any word in a text of the node's template is the name of something that has changed.
func (w *world) namesEdit(n *ir.Node, text ir.Value, seen map[string]bool) bool {
	t := w.templatesOf(n.Stack.Module)
	for word := range text.Scalars() {
		name := word.Text()
		if seen[name] || name == "" {
			continue
		}
		seen[name] = true
		_, isParameter := t.sent.Get(t.parameters).Lookup(name)
		condition := t.sent.Get(t.conditions, name)
		if w.otherFiles[name] || isParameter && (t.redeclares(name) || w.rebound(n.Stack, name)) ||
			t.differs(t.conditions, name) || w.namesEdit(n, condition, seen) || w.givesAnother(n.Address.Parent().Child(name)) {
			return true
		}
	}
	return false
}

// rebound reports whether a parameter of a stack is given another value.
func (w *world) rebound(s *ir.Stack, name string) bool {
	switch {
	case w.differsIn("parameter_defaults", name):
		return true
	case s.Parent != nil && s.Parent.Provider != nil:
		return w.edited(part{node: s.Parent, property: name})
	case s.Parent != nil:
		return w.edited(part{node: s.Parent})
	}
	return w.differsIn("parameters", name)
}

// givesAnother reports whether a node may give another value that the evaluator knows.
// What a run alters in place is unknown, and so shows in a value's sources.
func (w *world) givesAnother(address ir.Address) bool {
	s := w.decided(address)
	switch {
	case s == nil:
		return false
	case s.Node.Child != nil:
		return s.Action != runtime.Keep || len(w.otherFiles) > 0
	}
	return s.Makes() || s.Action == runtime.Update && s.Node.Schema.Field("value") != nil
}

// isSteady reports whether the unknowns in a value come from things that the run leaves as they are.
func (w *world) isSteady(v ir.Value) bool {
	return !slices.ContainsFunc(v.Sources(), func(source ir.Source) bool {
		if source.Node == "" {
			return !slices.Contains(w.kept, source.Name)
		}
		return !w.unshown[source]
	})
}

// fits reports whether the known parts of a value are in an old one, each at its place.
func fits(old, v ir.Value) bool {
	switch parts := v.Parts(); {
	case len(parts) > 1:
		return old.Kind() == ir.StringKind && matches(old.Text(), parts)
	case v.IsHole():
		return true
	case v.IsKnown() || old.Kind() != v.Kind() || old.Len() != v.Len():
		return ir.Equal(old, v)
	}
	return slices.EqualFunc(old.Items(), v.Items(), fits) &&
		!slices.ContainsFunc(v.Entries(), func(e ir.Entry) bool { return !fits(old.Get(e.Key), e.Value) })
}

// matches reports whether a text can be made of these strings and holes.
func matches(text string, parts []ir.Value) bool {
	runs := []string{""} // the text between the holes
	for _, part := range parts {
		if part.IsHole() {
			runs = append(runs, "")
		} else {
			runs[len(runs)-1] += part.Text()
		}
	}
	return planner.Matches(text, runs)
}
