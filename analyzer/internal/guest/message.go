package guest

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hotc-project/hotc/ir"
)

// maxPlaces keeps a message readable when its path is long.
const maxPlaces = 16

// Also adds a related place, unless the finding shows it already or is full.
func Also(d ir.Diagnostic, span ir.Span, format string, args ...any) ir.Diagnostic {
	shown := slices.ContainsFunc(d.Related, func(r ir.Related) bool { return r.Span == span })
	if shown || span == d.Span || len(d.Related) >= maxPlaces {
		return d
	}
	return d.Also(span, format, args...)
}

// Trail adds the places that a value passed. what names the value.
func Trail(d ir.Diagnostic, v ir.Value, what string) ir.Diagnostic {
	for step := v.Trail(); step != nil; step = step.Previous {
		switch {
		case step.Parameter != nil:
			d = Also(d, step.Span, "%s comes through parameter %q", what, step.Parameter.Name)
		case step.Previous == nil:
			d = Also(d, step.Span, "%s comes from here", what)
		default:
			d = Also(d, step.Span, "%s is passed on here", what)
		}
	}
	return d
}

// Mappings adds the registry entries that lead to n and to the stacks around it.
func Mappings(d ir.Diagnostic, n *ir.Node) ir.Diagnostic {
	for ; n != nil; n = n.Stack.Parent {
		d = OwnMappings(d, n)
	}
	return d
}

// OwnMappings adds the registry entries that give n its type.
func OwnMappings(d ir.Diagnostic, n *ir.Node) ir.Diagnostic {
	for _, m := range n.Mappings {
		d = Also(d, m.TargetSpan, "%s is mapped to %s here", m.Name, m.Target)
	}
	return d
}

// Show returns a string's text for a message, or a mask if it is secret.
func Show(v ir.Value) string {
	if v.IsSecret() {
		return ir.Mask
	}
	return v.Text()
}

// TypeOf names n's type for a message.
func TypeOf(n *ir.Node) string { return cmp.Or(n.Type, n.Resource.Type) }

// Locate narrows a span to the first of the texts that occurs in it.
func Locate(span ir.Span, texts ...string) ir.Span {
	for _, text := range texts {
		if i := strings.Index(span.Text(), text); i >= 0 && text != "" {
			return ir.Span{File: span.File, Start: span.Start + i, End: span.Start + i + len(text)}
		}
	}
	return span
}
