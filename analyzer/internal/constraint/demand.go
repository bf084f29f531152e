package constraint

import (
	"math"
	"slices"

	"github.com/hotc-project/hotc/internal/conform"
	"github.com/hotc-project/hotc/ir"
)

// A demand is one thing that a property asks of its value: a constraint, or with
// a constraint of no kind, its type.
type demand struct {
	ir.Constraint

	of     *ir.Type
	ofItem bool // it is asked of each item of a list
}

func isScalar(k ir.TypeKind) bool { return k >= ir.StringType && k <= ir.BooleanType }

// isDemanding reports whether a property can refuse a scalar or a list of strings.
func isDemanding(t *ir.Type) bool {
	return isScalar(t.Kind) || t.Kind == ir.ListType && (t.Constraints != nil || t.Elem != nil && isScalar(t.Elem.Kind))
}

// sameShape leaves the other pairs to the evaluator, which needs no value for them.
func sameShape(a, b *ir.Type) bool {
	return isScalar(a.Kind) && isScalar(b.Kind) || a.Kind == ir.ListType && b.Kind == ir.ListType
}

func demandsOf(t *ir.Type) []demand {
	all := []demand{{of: t}}
	for _, c := range t.Constraints {
		all = append(all, demand{Constraint: c, of: t})
	}
	if t.Elem != nil && isScalar(t.Elem.Kind) {
		for _, d := range demandsOf(t.Elem) {
			d.ofItem = true
			all = append(all, d)
		}
	}
	return all
}

// refuses reports whether v is certain to fail, or to lose its fraction.
func (d demand) refuses(v ir.Value) bool {
	if d.ofItem {
		d.ofItem = false
		return slices.ContainsFunc(v.Items(), d.refuses)
	}
	converted := convert(d.of.Kind, v)
	if d.Kind == ir.AllowedValues && slices.ContainsFunc(v.Items(), ir.Value.IsNull) {
		return false
	}
	if d.Kind == "" {
		return converted.IsPoisoned() || d.truncates(v)
	}
	return conform.Satisfies(d.Constraint, d.of, converted) == ir.No
}

func (d demand) truncates(v ir.Value) bool {
	return d.Kind == "" && d.of.Kind == ir.IntegerType && v.Kind() == ir.FloatKind
}

// allows reports whether nothing that can be checked offline refuses a value of type t.
func allows(t *ir.Type, v ir.Value) bool {
	return v.IsKnown() && !slices.ContainsFunc(t.Constraints, func(c ir.Constraint) bool {
		answer := conform.Satisfies(c, t, v)
		return answer == ir.No || answer == ir.Maybe && c.Kind != ir.Custom
	})
}

// convert returns a witness as a property of that kind takes it, or poison if it is refused.
func convert(to ir.TypeKind, v ir.Value) ir.Value {
	if v.IsNull() { // an item of which nothing is promised
		return ir.Unknown(to.Plain())
	}
	if v, _ = conform.Properties(to.Plain(), nil, v); v.Kind() == ir.FloatKind {
		return number(v.Float())
	}
	return v
}

// number returns an integer where there is no fraction.
func number(f float64) ir.Value {
	if f == math.Trunc(f) && math.Abs(f) < 1<<62 {
		return ir.Int(int64(f))
	}
	return ir.Float(f)
}
