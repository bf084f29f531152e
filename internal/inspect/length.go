package inspect

import (
	"unicode/utf8"

	"github.com/hotc-project/hotc/ir"
)

// Shortest returns the least number of characters that a string will have. An
// unknown part counts for what its type promises, as an id has 36.
func Shortest(text ir.Value) (length int) {
	for _, part := range text.Parts() {
		length += utf8.RuneCountInString(part.Text())
		if t := part.Type(); t.Kind == ir.StringType {
			promised := 0
			for _, c := range t.Constraints {
				if c.Kind == ir.Length {
					promised = max(promised, int(min(c.Min.Int(), longestPromise)))
				}
			}
			length += promised
		}
	}
	return length
}

// longestPromise keeps a sum of declared lengths from overflowing.
const longestPromise = 1 << 20

// AtLeast returns the constraint of a string with so many characters or more.
func AtLeast(length int) ir.Constraint {
	return ir.Constraint{Kind: ir.Length, Min: ir.Int(int64(length))}
}

// AsText returns the unknown string that a value with holes becomes, as JSON or
// as Python prints it. The type of the result tells its least length.
func AsText(v ir.Value) ir.Value {
	t := ir.StringType.Plain()
	if !v.IsHole() {
		t = &ir.Type{Kind: ir.StringType, Constraints: []ir.Constraint{AtLeast(written(v))}}
	}
	return ir.Derived(t, v).Like(v)
}

func written(v ir.Value) int {
	const pair = 2 // of quotes or of brackets, and a comma or a colon with its space
	switch {
	case v.Type().Kind == ir.StringType:
		return pair + Shortest(v)
	case v.Len() == 0:
		return 1
	}
	length := pair * v.Len()
	for _, item := range v.Items() {
		length += written(item)
	}
	for _, e := range v.Entries() {
		length += utf8.RuneCountInString(e.Key) + 2*pair + written(e.Value)
	}
	return length
}

// IsDetailed reports whether a type says more than its kind. That of an attribute
// then comes from hotc's knowledge of the service, and not from Heat's schema, which may be wrong.
func IsDetailed(t *ir.Type) bool {
	return t.Elem != nil || t.Fields != nil || t.Constraints != nil || t.Identifies != ""
}
