package bind

import (
	"maps"
	"slices"
	"strings"

	"github.com/hotc-project/hotc/internal/inspect"
	"github.com/hotc-project/hotc/internal/syntax"
	"github.com/hotc-project/hotc/internal/types"
	"github.com/hotc-project/hotc/ir"
)

// The template of an OS::Heat::Stack may be any text, and is then compiled only once there are
// values. Its hidden parameters are found sooner, in all the texts that it could be made of.

// MentionsHidden reports whether a text may be that of a template with a hidden parameter, or a piece of one.
func MentionsHidden(text string) bool {
	return strings.Contains(text, "hidden:") || strings.Contains(text, `"hidden"`) || strings.Contains(text, "NoEcho")
}

// HoldsSecret reports whether a text is that of a template with a hidden default or a written password, or may be a piece of one.
func HoldsSecret(text string) bool { return len(secretsIn(text, func(string) {})) > 0 }

// WithoutSecrets returns what is left of such a text.
func WithoutSecrets(text string) string {
	var rest strings.Builder
	from := 0
	for _, secret := range inspect.Joined(secretsIn(text, func(string) {})) {
		rest.WriteString(text[from:secret.Start])
		from = secret.End
	}
	return rest.String() + text[from:]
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
		if text := e.Scalar.Text(); MentionsHidden(text) && Declarations(parsed(text)) == nil {
			t.found.Places = append(t.found.Places, template.Span)
			t.value(m, d.ownStack().Properties, "")
		}
		return true
	})
}

// hiddenInTexts returns the names of the hidden parameters in the program's texts, and notes the secrets that those hold.
func (t *tracer) hiddenInTexts() map[string]bool {
	if t.inline != nil {
		return t.inline
	}
	t.inline, t.found.InTexts = map[string]bool{}, true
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
				t.found.Places = append(t.found.Places, t.secretsAt(e.Span)...)
			}
			return true
		})
	}
	return t.inline
}

// readText takes note of the hidden parameters of a text, and returns the places of its secrets.
func (t *tracer) readText(text string) []ir.Span {
	return secretsIn(text, func(name string) { t.inline[name] = true })
}

// secretsIn returns the places in a text that have a hidden default or a written password, and reports the name of each
// hidden parameter. It also looks into the templates that are written inside this one.
func secretsIn(text string, found func(name string)) (places []ir.Span) {
	if !MentionsHidden(text) && !mentionsPassword(text) {
		return nil
	}
	document := parsed(text)
	if Declarations(document) == nil && document.Get("resources") == nil { // a piece
		if MentionsHidden(text) && strings.Contains(strings.ToLower(text), "default") {
			return []ir.Span{{End: len(text)}}
		}
		return nil
	}
	for _, p := range Declarations(document) {
		if !DeclaresHidden(p) {
			continue
		}
		found(p.Key)
		for _, key := range []string{"default", "Default"} {
			if written := p.Value.Get(key); written.Data().Truthy() {
				places = append(places, written.Span)
			}
		}
	}
	for _, r := range document.Get("resources").Entries() {
		places = append(places, passwordsIn(r.Value)...)
	}
	document.Walk(func(e *ir.Expr) bool {
		if inner := e.Scalar.Text(); len(inner) < len(text) && len(secretsIn(inner, found)) > 0 {
			places = append(places, e.Span)
		}
		return true
	})
	return places
}

func mentionsPassword(text string) bool {
	if !strings.Contains(text, "resources") {
		return false
	}
	for _, traits := range types.All() {
		if traits.SecretProperty != "" && strings.Contains(text, traits.Name) && strings.Contains(text, traits.SecretProperty) {
			return true
		}
	}
	return false
}

// passwordsIn returns the scalars that are written as secret properties in a resource, which is only parsed, or in its members.
func passwordsIn(resource *ir.Expr) (places []ir.Span) {
	add := func(e *ir.Expr) {
		if e != nil && e.Scalar.Truthy() {
			places = append(places, e.Span)
		}
	}
	resource.Walk(func(body *ir.Expr) bool {
		d := Member(body)
		name, _ := d.Type.Text()
		if property, key := secretOf(types.Of(name), d); key != "" {
			d.Properties.Get(property).Walk(func(e *ir.Expr) bool {
				add(e.Get(key))
				return true
			})
		} else if property != "" {
			add(d.Properties.Get(property))
		}
		return true
	})
	return places
}

// secretsAt returns where a scalar has them: in their own lines if it is a literal block, and else anywhere in it.
func (t *tracer) secretsAt(scalar ir.Span) (places []ir.Span) {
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

func parsed(text string) *ir.Expr {
	document, _ := syntax.Parse(ir.NewFile("", text), syntax.Options{})
	return document.Root
}

// Declarations returns the parameters that a template declares, if it is only parsed.
func Declarations(document *ir.Expr) []ir.Pair {
	return slices.Concat(document.Get("parameters").Entries(), document.Get("Parameters").Entries())
}

// DeclaresHidden reports whether one of those is hidden.
func DeclaresHidden(p ir.Pair) bool {
	return p.Value.Get("hidden").Data().Truthy() || p.Value.Get("NoEcho").Data().Truthy()
}
