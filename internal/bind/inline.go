package bind

import (
	"maps"
	"slices"
	"strings"

	"github.com/hotc-project/hotc/internal/syntax"
	"github.com/hotc-project/hotc/ir"
)

// The template of an OS::Heat::Stack may be any text, and is then compiled only once there are
// values. Its hidden parameters are found sooner, in all the texts that it could be made of.

// MentionsHidden reports whether a text may be that of a template with a hidden parameter, or a piece of one.
func MentionsHidden(text string) bool {
	return strings.Contains(text, "hidden:") || strings.Contains(text, `"hidden"`) || strings.Contains(text, "NoEcho")
}

// inlineStack follows what goes to the hidden parameters of a template that is not a file.
func (t *tracer) inlineStack(m *ir.Module, d Definition, key string) {
	for _, name := range slices.Sorted(maps.Keys(t.hiddenInTexts())) {
		t.note(name, "", false)
		t.property(m, d.ownStack(), name, "")
	}
	// Of a template that is joined from pieces, any may be a default, and any parameter hidden.
	template := d.Properties.Get(key)
	template.Walk(func(e *ir.Expr) bool {
		if text := e.Scalar.Text(); MentionsHidden(text) && DeclarationsIn(text) == nil {
			t.found.Places = append(t.found.Places, template.Span)
			t.value(m, d.ownStack().Properties, "")
		}
		return true
	})
}

// hiddenInTexts returns the names of the hidden parameters in the program's texts, and notes their defaults.
func (t *tracer) hiddenInTexts() map[string]bool {
	if t.inline != nil {
		return t.inline
	}
	t.inline = map[string]bool{}
	for _, text := range t.program.Data {
		t.readText(text)
	}
	for _, b := range slices.Concat(t.program.Environment.Parameters, t.program.Environment.Defaults) {
		if len(t.readText(b.Value.Text())) > 0 {
			t.note(b.Name, "", true)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(t.program.Modules)) {
		t.program.Modules[name].Document.Walk(func(e *ir.Expr) bool {
			if len(t.readText(e.Scalar.Text())) > 0 {
				t.found.Places = append(t.found.Places, t.defaultsAt(e.Span)...)
			}
			return true
		})
	}
	return t.inline
}

// readText takes note of the hidden parameters of a text, and returns the places in it of their defaults.
func (t *tracer) readText(text string) (defaults []ir.Span) {
	if !MentionsHidden(text) {
		return nil
	}
	for _, p := range DeclarationsIn(text) {
		declared := p.Value.Data()
		if !declared.Get("hidden").Truthy() && !declared.Get("NoEcho").Truthy() {
			continue
		}
		t.inline[p.Key] = true
		for _, key := range []string{"default", "Default"} {
			if declared.Get(key).Truthy() {
				defaults = append(defaults, p.Value.Get(key).Span)
			}
		}
	}
	return defaults
}

// defaultsAt returns where a scalar has them: in their own lines if it is a literal block, and else anywhere in it.
func (t *tracer) defaultsAt(scalar ir.Span) (places []ir.Span) {
	if header, body, _ := strings.Cut(scalar.Text(), "\n"); strings.HasPrefix(header, "|") {
		shift := scalar.Start + len(header) + 1
		for _, at := range t.readText(body) {
			places = append(places, ir.Span{File: scalar.File, Start: at.Start + shift, End: at.End + shift})
		}
	}
	if places == nil {
		return []ir.Span{scalar}
	}
	return places
}

// DeclarationsIn returns the parameters that the text of a template declares.
func DeclarationsIn(text string) (declarations []ir.Pair) {
	document, _ := syntax.Parse(ir.NewFile("", text), syntax.Options{})
	for _, key := range []string{"parameters", "Parameters"} {
		if section := document.Root.Get(key); section != nil {
			declarations = append(declarations, section.Pairs...)
		}
	}
	return declarations
}
