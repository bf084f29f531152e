// Package explain writes what hover shows, in Markdown. It never shows a secret.
package explain

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/hotc-project/hotc/analyzer"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/lsp/internal/cursor"
	"github.com/hotc-project/hotc/lsp/internal/grammar"
	"github.com/hotc-project/hotc/lsp/internal/index"
)

// An Explainer explains the words of one file.
type Explainer struct {
	*index.Index
	File *index.File
	// Results are the checks of this very text. Without them no value is shown,
	// since only they tell which values end up in hidden parameters.
	Results []analyzer.Result
}

// At explains the word at an offset, and returns its span. The text is "" if
// there is nothing to say.
func (e Explainer) At(offset int) (string, ir.Span) {
	if found := e.Index.At(e.File, offset); len(found) > 0 {
		return e.symbols(found).String(), found[0].Span
	}
	for _, d := range e.Definitions(e.File) {
		if span := d.Type.Place(); span.Start <= offset && offset <= span.End && d.Type.Kind == ir.ScalarExpr {
			return e.typeOf(d).String(), span
		}
	}
	source := e.File.File.Text()
	place := cursor.At(source, offset)
	span := ir.Span{File: e.File.File, Start: place.Start, End: place.End}
	for _, o := range grammar.At(e.Index, e.File, place, span.Text()) {
		if o.Label == span.Text() {
			return e.option(o, place).String(), span
		}
	}
	return "", ir.Span{}
}

func (e Explainer) option(o grammar.Option, place cursor.Place) (p page) {
	switch {
	case o.Field != nil:
		p.addf("%s: %s", code(o.Label), typeName(o.Field.Type))
		p.addf("%s", text(o.Doc))
		facts := append(propertyFacts(o.Field), support(o.Field.Support)...)
		if o.Path != nil { // Heat goes by the outermost property
			outermost := e.Catalog.Type(o.Path[0]).Properties.Field(o.Path[1])
			facts = slices.Concat(facts, []string{effectOfChange(o.Path[0], outermost)}, e.propertyValues(place.Path, o.Label))
		}
		p.addList(facts)
	case o.Kind == grammar.Type:
		for _, m := range e.MeaningsOf(o.Label, e.File, "") {
			p = append(p, e.meaning(o.Label, m)...)
		}
	case o.Kind == grammar.Function && o.Doc != "":
		p.addf("%s", code(o.Label+": "+o.Detail))
		p.addf("%s", text(o.Doc))
	case o.Doc != "":
		p.addf("%s", code(o.Label))
		p.addf("%s", text(o.Doc))
	}
	return p
}

func typeName(t *ir.Type) string {
	if t.Elem != nil && t.Elem.Kind != ir.AnyType {
		return "list of " + typeName(t.Elem)
	}
	return t.Kind.String()
}

func propertyFacts(field *ir.Field) (facts []string) {
	if field.Required {
		facts = append(facts, "Required")
	}
	if !field.Default.IsNull() {
		facts = append(facts, "Default: "+code(field.Default.String()))
	}
	return append(facts, constraints(field.Type)...)
}

func effectOfChange(typeName string, field *ir.Field) string {
	policy := map[string]string{"flavor": "resizes", "image": "rebuilds", "user_data": "replaces"}[field.Name]
	switch {
	case field.Immutable:
		return "A change is refused"
	case typeName == "OS::Nova::Server" && policy != "":
		return fmt.Sprintf("A change **%s** the server, unless %s says otherwise", policy, code(field.Name+"_update_policy"))
	case field.UpdateAllowed:
		return "A change is made in place"
	}
	return "A change **replaces** the resource"
}

func support(s ir.Support) []string {
	if s.Status == "" {
		return nil
	}
	fact := "Status in Heat: " + text(strings.ToLower(s.Status))
	if s.Substitute != "" {
		fact += "; use " + code(s.Substitute)
	}
	return []string{fact}
}

func constraints(t *ir.Type) (facts []string) {
	for _, c := range t.Constraints {
		switch c.Kind {
		case ir.Range:
			facts = append(facts, "Range: "+bounds(c))
		case ir.Length:
			facts = append(facts, "Length: "+bounds(c))
		case ir.Modulo:
			facts = append(facts, fmt.Sprintf("A multiple of %s, plus %s", code(c.Step.String()), code(c.Offset.String())))
		case ir.AllowedValues:
			var values []string
			for _, v := range c.Allowed {
				values = append(values, code(v.String()))
			}
			facts = append(facts, "One of "+strings.Join(values, ", "))
		case ir.AllowedPattern:
			facts = append(facts, "Matches "+code(c.Text))
		case ir.Custom:
			facts = append(facts, "Must be a valid "+code(c.Text))
		}
	}
	if t.Elem != nil {
		for _, fact := range constraints(t.Elem) {
			facts = append(facts, "Each item: "+strings.ToLower(fact[:1])+fact[1:])
		}
	}
	return facts
}

func bounds(c ir.Constraint) string {
	switch {
	case c.Max.IsNull():
		return "at least " + text(c.Min.String())
	case c.Min.IsNull():
		return "at most " + text(c.Max.String())
	}
	return text(c.Min.String()) + " to " + text(c.Max.String())
}

// symbols explains the first declaration that a name stands for, and counts the rest.
func (e Explainer) symbols(found []index.Occurrence) (p page) {
	all := index.SymbolsOf(found)
	s := all[0]
	title := string(s.Kind) + " " + code(s.Key)
	if s.File != e.File {
		title += " of " + code(e.File.PathTo(s.File.Name))
	}
	description, _ := s.Value.Get(s.File.Word("description")).Text()
	switch parameter := s.File.Module.Parameter(s.Key); {
	case s.Kind == index.Parameter && parameter != nil:
		p.addf("%s: %s", title, typeName(parameter.Type))
		p.addf("%s", text(description))
		p.addList(e.parameterFacts(s.File, parameter))
	case s.Kind == index.Resource:
		p.addf("%s", title)
		p.addf("%s", text(description))
		p = append(p, e.typeOf(s.File.Resource(s.Key))...)
	case s.Kind == index.Output:
		p.addf("%s", title)
		p.addf("%s", text(description))
		p.addList(e.values(s.File, func(stack *ir.Stack) ir.Value { return stack.Outputs.Get(s.Key) }))
	default:
		p.addf("%s", title)
	}
	var others []string
	for _, other := range all[1:] {
		others = append(others, "Also declared in "+code(e.File.PathTo(other.File.Name)))
	}
	p.addList(others)
	return p
}

func (e Explainer) parameterFacts(f *index.File, p *ir.Parameter) (facts []string) {
	switch {
	case p.Default == nil:
		facts = append(facts, "Required")
	case p.Hidden:
	case e.isChecked(f):
		facts = append(facts, "Default: "+e.secrets().show(p.Default.Data()))
	}
	if p.Immutable {
		facts = append(facts, "A change is refused")
	}
	if p.Hidden { // even its allowed values would tell too much
		return append(facts, "Hidden, so its value is not shown")
	}
	return slices.Concat(facts, constraints(p.Type), e.values(f, func(stack *ir.Stack) ir.Value { return stack.Parameters.Get(p.Name) }))
}

func (e Explainer) typeOf(d index.Definition) (p page) {
	const most = 4
	name, _ := d.Type.Text()
	meanings := e.Resolve(d)
	for _, m := range meanings[:min(most, len(meanings))] {
		p = append(p, e.meaning(name, m)...)
	}
	if len(meanings) > most {
		p.addf("Other environments give it %d more meanings.", len(meanings)-most)
	}
	return p
}

func (e Explainer) meaning(name string, m index.Meaning) (p page) {
	var facts []string
	for _, step := range m.Chain {
		facts = append(facts, fmt.Sprintf("%s → %s in %s", code(step.Name), code(step.Target), code(e.File.PathTo(step.NameSpan.File.Name()))))
	}
	if target := e.Target(m); target != name {
		p.addf("%s is %s", code(name), code(target))
	} else {
		p.addf("%s", code(name))
	}
	if m.Template != nil {
		p.addf("%s", text(m.Template.Module.Description))
	} else {
		p.addf("%s", text(e.Catalog.Describe(m.Type.Name)))
		facts = append(facts, support(m.Type.Support)...)
	}
	p.addList(facts)
	return p
}

// Target returns the name of the type, or the path to the template, that a meaning is.
func (e Explainer) Target(m index.Meaning) string {
	if m.Template != nil {
		return cmp.Or(ir.LibraryType(m.Template.Name), e.File.PathTo(m.Template.Name))
	}
	return m.Type.Name
}
