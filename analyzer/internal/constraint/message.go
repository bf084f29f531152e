package constraint

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/hotc-project/hotc/internal/conform"
	"github.com/hotc-project/hotc/internal/phrase"
	"github.com/hotc-project/hotc/ir"
)

func (c *conflict) diagnostic(u use) ir.Diagnostic {
	receiver := u.node.Type
	if u.node.Provider != nil {
		receiver = path.Base(u.node.Provider.File.Name())
	}
	offered, source := c.offer.describe(c.witness, c.always)
	d := ir.Errorf("", u.node.Place(u.path...), "%s, but %s of %s %s", offered, propertyName(u.path), receiver, c.demand.wording())
	d = d.Also(source.Span, "%s", source.Message)
	for _, place := range way(u.value, source.Span.File) {
		if !d.Span.Contains(place) {
			d = d.Also(place, "passed on here")
		}
	}
	d = d.Also(c.demand.Span, "required here")

	switch {
	case c.always && u.value.IsHole():
		d.Effect = "the stack fails at this resource, whatever the value"
	case c.demand.truncates(c.witness):
		d.Severity, d.Effect = ir.Warning, "Heat drops the fraction and says nothing"
	default:
		d.Severity, d.Effect = ir.Warning, "such a value is accepted at first, and the stack fails at this resource"
	}
	switch c.offer.(type) {
	case *generated:
		return d.Helpf("set the generator's length and characters to what is accepted")
	case measured:
		return d.Helpf("put less into it: an id has 36 characters")
	}
	return d.Helpf("make the parameter allow only what is accepted")
}

// way returns the places where parameters were read, from the source's file down.
func way(v ir.Value, from *ir.File) (places []ir.Span) {
	for step := v.Trail(); step != nil; step = step.Previous {
		if step.Parameter != nil {
			if places = append(places, step.Span); step.Span.File == from {
				break
			}
		}
	}
	slices.Reverse(places)
	return places
}

// propertyName leaves out the indexes, which differ between equal mistakes.
func propertyName(steps []string) string {
	isIndex := func(step string) bool { return strings.Trim(step, "0123456789") == "" }
	return fmt.Sprintf("%q", strings.Join(append(steps[:1:1], slices.DeleteFunc(slices.Clone(steps[1:]), isIndex)...), "."))
}

func (d demand) wording() string {
	takes := "takes "
	if d.ofItem {
		takes = "takes, for each item, "
	}
	switch d.Kind {
	case ir.Range:
		return takes + conform.Bounds(&d.Constraint)
	case ir.Length:
		return takes + "a length of " + conform.Bounds(&d.Constraint)
	case ir.Modulo:
		if d.Offset.Truthy() {
			return fmt.Sprintf("%smultiples of %v plus %v", takes, d.Step, d.Offset)
		}
		return fmt.Sprintf("%smultiples of %v", takes, d.Step)
	case ir.AllowedValues:
		return takes + "only " + ir.List(d.Allowed...).String()
	case ir.AllowedPattern:
		return takes + "only what matches " + strings.Join(strings.Fields(d.Text), " ")
	case ir.Custom:
		return takes + "only a valid " + d.Text
	}
	return takes + phrase.A(d.of.Kind.String())
}

// show writes a witness, or its size where that is all that matters.
func show(v ir.Value) string {
	const longest = 40
	switch size := utf8.RuneCountInString(v.Text()); {
	case size > longest:
		return "a string of " + phrase.Count(size, "character")
	case v.Len() > 3 || slices.ContainsFunc(v.Items(), ir.Value.IsNull):
		return "a list of " + phrase.Count(v.Len(), "item")
	}
	return v.String()
}
