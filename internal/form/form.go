// Package form describes the shape of hotc's own files. One description checks a
// file, guides completion and gives the published JSON Schema, so that they cannot drift apart.
package form

import (
	"maps"
	"slices"
	"strings"

	"github.com/hotc-project/hotc/internal/rulename"
	"github.com/hotc-project/hotc/internal/shape"
	"github.com/hotc-project/hotc/internal/spelling"
	"github.com/hotc-project/hotc/ir"
)

// Kind is the shape of a value.
type Kind uint8

// The kinds of form.
const (
	Any     Kind = iota
	Text         // any scalar, taken as written: YAML 1.1 would make "off" false
	Integer      // no less than Min
	Boolean
	List   // of Elem
	Map    // from any name to Elem
	Record // with Fields
)

// A Form says what a value may be.
type Form struct {
	Kind   Kind
	Name   string   // of a Record, as in "a stack"
	Fields []Field  // of a Record
	Elem   *Form    // of a List or a Map
	Enum   []string // the values of a Text; nil for any
	Known  []string // keys of a Map whose misspellings are refused
	Min    int64
	OrText bool   // a Record may be given as a Text
	Anchor string // set on a form that contains itself
}

// A Field is a key of a Record.
type Field struct {
	Key      string
	Form     *Form
	Doc      string
	Required bool
	NotNull  bool // a null is a mistake, and does not stand for leaving the key out
}

// Check returns e without its faulty parts and with each Text as a string, or
// nil if nothing is left. Its findings quote keys, and no value but an Enum's.
func (f *Form) Check(e *ir.Expr) (*ir.Expr, []ir.Diagnostic) {
	var c checker
	return c.value(f, e, "the file", firstLine(e.Span)), c.findings
}

type checker struct{ findings []ir.Diagnostic }

func (c *checker) add(d ir.Diagnostic) {
	d.Rule = rulename.Config
	c.findings = append(c.findings, d)
}

// value checks e, which messages call what and place at its key if it is long.
func (c *checker) value(f *Form, e *ir.Expr, what string, key ir.Span) *ir.Expr {
	at := shape.Place(&ir.Pair{KeySpan: key, Value: e})
	isScalar := e.Kind == ir.ScalarExpr && !e.IsNull()
	switch {
	case shape.IsBad(e):
		return nil
	case f.Kind == Any, f.Kind == Boolean && e.Scalar.Kind() == ir.BoolKind:
		return e
	case isScalar && (f.Kind == Text || f.OrText):
		return c.text(f, e, what, at)
	case f.Kind == Integer && e.Scalar.Kind() == ir.IntKind:
		if n := e.Scalar.BigInt(); n.IsInt64() && n.Int64() >= f.Min {
			return e
		}
		c.add(ir.Errorf(rulename.Config, at, "%s is out of range", what).Helpf("give a whole number from %d up that fits in 64 bits", f.Min))
		return nil
	case f.Kind == List && shape.IsList(e):
		return c.list(f, e, what)
	case f.Kind == Map && shape.IsMap(e):
		return c.entries(f, e)
	case f.Kind == Record && shape.IsMap(e):
		return c.record(f, e, key)
	}
	want := [...]string{Text: "a string", Integer: "a whole number", Boolean: "true or false", List: "a list", Map: "a map", Record: "a map"}
	c.add(ir.Errorf(rulename.Config, at, "%s must be %s, but it is %s", what, want[f.Kind], shape.Describe(e)))
	return nil
}

func (c *checker) text(f *Form, e *ir.Expr, what string, at ir.Span) *ir.Expr {
	text, isString := e.Text()
	if !isString {
		text = e.Span.Text()
	}
	if f.Enum != nil && !slices.Contains(f.Enum, text) {
		d := ir.Errorf(rulename.Config, at, "%s cannot be %q", what, text)
		c.add(d.Helpf("choose from %s", strings.Join(f.Enum, ", ")).Suggest(text, f.Enum))
		return nil
	}
	return &ir.Expr{Span: e.Span, Scalar: ir.String(text)}
}

func (c *checker) list(f *Form, e *ir.Expr, what string) *ir.Expr {
	kept := &ir.Expr{Kind: ir.ListExpr, Span: e.Span}
	for _, item := range e.Items {
		if item = c.value(f.Elem, item, "an item of "+what, firstLine(item.Span)); item != nil {
			kept.Items = append(kept.Items, item)
		}
	}
	return kept
}

func (c *checker) entries(f *Form, e *ir.Expr) *ir.Expr {
	kept := &ir.Expr{Kind: ir.MapExpr, Span: e.Span}
	for _, pair := range e.Pairs {
		if _, slip := spelling.Nearest(pair.Key, f.Known); slip && !slices.Contains(f.Known, pair.Key) {
			c.add(ir.Errorf(rulename.Config, pair.KeySpan, "%q is not a name that hotc knows here", pair.Key).Suggest(pair.Key, f.Known))
			continue
		}
		c.keep(kept, f.Elem, pair)
	}
	return kept
}

func (c *checker) keep(into *ir.Expr, f *Form, pair ir.Pair) {
	if pair.Value = c.value(f, pair.Value, `"`+pair.Key+`"`, pair.KeySpan); pair.Value != nil {
		into.Pairs = append(into.Pairs, pair)
	}
}

func (c *checker) record(f *Form, e *ir.Expr, at ir.Span) *ir.Expr {
	fields := map[string]Field{}
	for _, field := range f.Fields {
		fields[field.Key] = field
	}
	keys := slices.Sorted(maps.Keys(fields))
	strays := shape.Strays(e, keys)
	for _, stray := range strays {
		c.add(stray.Refused(f.Name, keys))
	}
	kept := &ir.Expr{Kind: ir.MapExpr, Span: e.Span}
	for _, pair := range e.Pairs {
		if field, ok := fields[pair.Key]; ok && (field.Required || field.NotNull || !pair.Value.IsNull()) {
			c.keep(kept, field.Form, pair)
		}
	}
	for _, field := range f.Fields {
		if field.Required && e.Pair(field.Key) == nil && !shape.Meant(strays, field.Key) {
			c.add(ir.Errorf(rulename.Config, at, "%s needs the key %q", f.Name, field.Key).Helpf("add it: %s", field.Doc))
		}
	}
	return kept
}

func firstLine(s ir.Span) ir.Span {
	if i := strings.IndexAny(s.Text(), "\r\n"); i >= 0 {
		s.End = s.Start + i
	}
	return s
}
