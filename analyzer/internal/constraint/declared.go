package constraint

import (
	"fmt"
	"math"
	"math/big"
	"slices"
	"strings"

	"github.com/hotc-project/hotc/internal/conform"
	"github.com/hotc-project/hotc/ir"
)

const (
	// maxWitnessLength keeps a huge bound from making a huge string.
	maxWitnessLength = 1 << 16
	// maxProbes is how many numbers of a range are tried against a list or a modulo.
	maxProbes = 256
)

// declared is the offer of a parameter that has constraints.
//
// A witness is always something that the author wrote: a listed value, the
// default, a bound, or what lies between two bounds. A side that is left open
// is no promise, and gives none.
type declared struct{ *ir.Parameter }

// constraint returns the first of that kind, or one of no kind.
func (p declared) constraint(kind ir.ConstraintKind) ir.Constraint {
	return conform.First(p.Type, kind)
}

func (p declared) witnesses(d demand) []ir.Value {
	var all []ir.Value
	switch {
	case p.Type.Kind == ir.ListType:
		all = p.lists()
	case p.constraint(ir.AllowedValues).Kind != "":
		all = p.listed()
	case p.Type.Kind == ir.NumberType:
		all = p.numbers(d)
	case p.Type.Kind == ir.StringType:
		all = p.strings(d)
	}
	return slices.DeleteFunc(all, func(v ir.Value) bool { return !allows(p.Type, v) })
}

// listed returns the allowed values as the parameter would hold them.
func (p declared) listed() (values []ir.Value) {
	for _, v := range p.constraint(ir.AllowedValues).Allowed {
		if p.Type.Kind == ir.StringType || p.Type.Kind == ir.ListType {
			values = append(values, ir.String(v.PythonText()))
		} else {
			values = append(values, convert(p.Type.Kind, v))
		}
	}
	return values
}

func (p declared) numbers(d demand) (values []ir.Value) {
	span, modulo := p.constraint(ir.Range), p.constraint(ir.Modulo)
	low, hasLow := bound(span.Min)
	high, hasHigh := bound(span.Max)
	step, _ := bound(modulo.Step)
	offset, _ := bound(modulo.Offset)
	if step = math.Abs(step); step > 0 { // move the bounds in, to numbers that fit
		low, high = offset+math.Ceil((low-offset)/step)*step, offset+math.Floor((high-offset)/step)*step
	}
	if hasLow {
		values = append(values, number(low))
	}
	if hasHigh {
		values = append(values, number(high))
	}
	if d.Kind == ir.AllowedValues && hasLow && hasHigh || d.Kind == ir.Modulo && (hasLow && hasHigh || step > 0) {
		start, step := math.Ceil(low), max(step, 1)
		if hasHigh && !hasLow {
			start, step = high, -step
		}
		for i := range maxProbes {
			values = append(values, number(start+float64(i)*step))
		}
	}
	return values
}

// bound reads a number of a constraint, which may be written as a string.
func bound(v ir.Value) (float64, bool) {
	v = convert(ir.NumberType, v)
	return v.Float(), v.IsNumber()
}

// lengths returns the bounds of a type's length that are declared.
func lengths(t *ir.Type) (all []int) {
	c := conform.First(t, ir.Length)
	for _, v := range []ir.Value{c.Min, c.Max} {
		if n, ok := bound(v); ok && n >= 0 && n <= maxWitnessLength {
			all = append(all, int(n))
		}
	}
	return all
}

// shortest returns the least length above zero that a type allows.
func shortest(t *ir.Type) int {
	n, _ := bound(conform.First(t, ir.Length).Min)
	return int(min(max(n, 1), maxWitnessLength))
}

func (p declared) strings(d demand) (values []ir.Value) {
	if p.Default != nil && !p.Hidden && p.Default.Scalar.Text() != "" {
		values = append(values, p.Default.Scalar)
	}
	var sizes []int
	switch {
	case d.Kind == ir.Length:
		sizes = lengths(p.Type)
	case d.Kind == ir.AllowedPattern && p.constraint(ir.AllowedPattern).Kind != "" && p.constraint(ir.AllowedPattern).Text != d.Text:
		size := max(shortest(p.Type), shortest(d.of))
		sizes = []int{size, size + 3}
	}
	for _, size := range sizes {
		for _, filler := range []string{"a", "A", "0", "aA", "a0", "a-a", "a_a", "a.a", "aA0", "aA0!"} {
			values = append(values, ir.String(strings.Repeat(filler, size)[:size]))
		}
	}
	return values
}

func (p declared) lists() (values []ir.Value) {
	items := p.listed()
	for _, item := range items {
		values = append(values, ir.List(slices.Repeat([]ir.Value{item}, shortest(p.Type))...))
	}
	// With no items listed, only the length is promised, and nothing can be said of an item.
	items = append(items, ir.Null())
	for _, size := range lengths(p.Type) {
		values = append(values, ir.List(slices.Repeat(items[:1], size)...))
	}
	return values
}

func (p declared) excludes(d demand) bool {
	switch {
	case d.Kind == ir.Length && sameShape(p.Type, d.of) && apart(p.constraint(ir.Length), d):
		return true
	case p.Type.Kind == ir.ListType:
		return false
	case p.constraint(ir.AllowedValues).Kind != "":
		return !slices.ContainsFunc(p.listed(), func(v ir.Value) bool { return !d.refuses(v) || d.truncates(v) })
	case d.Kind == ir.Range:
		return apart(p.constraint(ir.Range), d)
	case d.Kind == ir.AllowedValues && d.of.Kind == ir.NumberType && p.Type.Kind == ir.NumberType:
		return !slices.ContainsFunc(d.Allowed, func(v ir.Value) bool { return allows(p.Type, convert(ir.NumberType, v)) })
	case d.Kind == ir.Modulo:
		return neverMeet(p.constraint(ir.Modulo), d.Constraint)
	}
	return false
}

// apart reports whether a range or a length lies wholly outside the demand's.
func apart(offered ir.Constraint, d demand) bool {
	low, hasLow := bound(offered.Min)
	high, hasHigh := bound(offered.Max)
	if d.of.Kind == ir.IntegerType {
		low, high = math.Trunc(low), math.Trunc(high)
	}
	least, hasLeast := bound(d.Min)
	most, hasMost := bound(d.Max)
	return hasLow && hasMost && low > most || hasHigh && hasLeast && high < least
}

// neverMeet reports whether no number has both remainders.
func neverMeet(a, b ir.Constraint) bool {
	if slices.ContainsFunc([]ir.Value{a.Step, a.Offset, b.Step, b.Offset}, func(v ir.Value) bool { return v.Kind() != ir.IntKind }) {
		return false
	}
	divisor := new(big.Int).GCD(nil, nil, a.Step.BigInt(), b.Step.BigInt())
	distance := new(big.Int).Sub(a.Offset.BigInt(), b.Offset.BigInt())
	return divisor.Sign() != 0 && distance.Mod(distance, divisor).Sign() != 0
}

func (p declared) describe(witness ir.Value, always bool) (string, ir.Related) {
	place := ir.Related{Span: p.Type.Constraints[0].Span.Or(p.NameSpan), Message: "allowed here"}
	for _, kind := range []ir.ConstraintKind{ir.Length, ir.Range, ir.AllowedValues} {
		place.Span = p.constraint(kind).Span.Or(place.Span)
	}
	if always {
		return fmt.Sprintf("parameter %q allows only values such as %s", p.Name, show(witness)), place
	}
	return fmt.Sprintf("parameter %q allows %s", p.Name, show(witness)), place
}
