// Package inspect answers the questions about values, nodes and findings that several stages have.
package inspect

import (
	"slices"
	"strconv"
	"strings"

	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/rulename"
	"github.com/hotc-project/hotc/ir"
)

// Children returns a list's items or a map's values, which must not be changed.
func Children(v ir.Value) []ir.Value {
	if v.Kind() == ir.MapKind {
		return collect.Map(v.Entries(), func(e ir.Entry) ir.Value { return e.Value })
	}
	return v.Items()
}

// At follows keys and list indexes into a value.
func At(v ir.Value, path []string) ir.Value {
	for _, step := range path {
		if i, err := strconv.Atoi(step); err == nil && i >= 0 && i < len(v.Items()) {
			v = v.Items()[i]
		} else {
			v = v.Get(step)
		}
	}
	return v
}

// WithoutUnset returns a value without those keys of its type that are null, at any depth. The type may be nil.
func WithoutUnset(t *ir.Type, v ir.Value) ir.Value {
	switch {
	case t == nil:
		return v
	case v.Kind() != ir.MapKind:
		return v.MapChildren(func(item ir.Value) ir.Value { return WithoutUnset(t.Elem, item) })
	}
	var entries []ir.Entry
	for _, e := range v.Entries() {
		if field := t.Field(e.Key); field == nil {
			entries = append(entries, e)
		} else if !e.Value.IsNull() {
			entries = append(entries, ir.Entry{Key: e.Key, Value: WithoutUnset(field.Type, e.Value)})
		}
	}
	return ir.Map(entries...).Like(v)
}

// Way returns the places that a value passed, from where it was written.
func Way(v ir.Value) (way []ir.Span) {
	for step := v.Trail(); step != nil; step = step.Previous {
		if step.Span.IsValid() {
			way = append(way, step.Span)
		}
	}
	slices.Reverse(way)
	return slices.Compact(way)
}

// WaitsForAttribute reports whether a hole in v comes from a resource's attribute.
func WaitsForAttribute(v ir.Value) bool {
	return slices.ContainsFunc(v.Sources(), func(s ir.Source) bool { return s.Node != "" && s.Name != "" })
}

// HasScalar reports whether some scalar in an expression passes the test.
func HasScalar(e *ir.Expr, test func(ir.Value) bool) (found bool) {
	e.Walk(func(e *ir.Expr) bool {
		found = found || test(e.Scalar)
		return !found
	})
	return found
}

// IsOneOfMany reports whether a node is in a group whose size is not known.
func IsOneOfMany(n *ir.Node) bool {
	return n != nil && (n.Stack.Symbolic || IsOneOfMany(n.Stack.Parent))
}

// Errors returns the findings that are errors.
func Errors(found []ir.Diagnostic) []ir.Diagnostic {
	return collect.Where(found, func(d ir.Diagnostic) bool { return d.Severity == ir.Error })
}

// AtMostWarnings returns the findings with each error made a warning.
func AtMostWarnings(found []ir.Diagnostic) []ir.Diagnostic {
	return collect.Map(found, func(d ir.Diagnostic) ir.Diagnostic { return d.AtMost(ir.Warning) })
}

// WithoutLibrary returns d without its related places and edits in the library,
// which a user can neither open nor change.
func WithoutLibrary(d ir.Diagnostic) ir.Diagnostic {
	d.Related = slices.DeleteFunc(slices.Clone(d.Related), func(r ir.Related) bool { return ir.InLibrary(r.Span.File) })
	if slices.ContainsFunc(d.Edits, func(e ir.Edit) bool { return ir.InLibrary(e.Span.File) }) {
		d.Edits = nil
	}
	return d
}

// Within returns the place of a range of a text in the scalar that spells it.
// Folding and indentation change only white space, and quotes and escapes only
// add characters, so the other bytes are matched in order.
func Within(scalar ir.Span, text string, start, end int) ir.Span {
	source, cursor := scalar.Text(), 0
	if start >= len(text) || end <= start {
		return scalar
	}
	if strings.HasPrefix(source, "|") || strings.HasPrefix(source, ">") {
		cursor = strings.IndexAny(source, "\r\n") + 1
	}
	span := ir.Span{File: scalar.File, Start: -1}
	for i := range min(end, len(text)) {
		if strings.IndexByte(" \t\r\n", text[i]) >= 0 {
			continue
		}
		skip := strings.IndexByte(source[cursor:], text[i])
		if skip < 0 {
			return scalar
		}
		if cursor += skip + 1; i >= start && span.Start < 0 {
			span.Start = scalar.Start + cursor - 1
		}
	}
	if span.End = scalar.Start + cursor; span.Start < 0 {
		return scalar
	}
	return span
}

// Unrunnable returns those of the compiler's findings that bar a plan and a run, whatever
// the settings and comments say: the files must be there and whole, and none at a URL.
func Unrunnable(findings []ir.Diagnostic) (faults []ir.Diagnostic) {
	for _, d := range findings {
		if d.Rule == rulename.RemoteFile || d.Rule == rulename.MissingFile && d.Severity == ir.Warning {
			d.Severity = ir.Error
		}
		if d.Severity == ir.Error {
			faults = append(faults, d)
		}
	}
	return faults
}
