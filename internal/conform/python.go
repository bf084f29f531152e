package conform

import (
	"math"
	"math/big"
	"strings"

	"github.com/hotc-project/hotc/internal/inspect"
	"github.com/hotc-project/hotc/internal/python"
	"github.com/hotc-project/hotc/ir"
)

// toBoolean is oslo's strict bool_from_string.
func toBoolean(v ir.Value) (ir.Value, bool) {
	if v.Kind() == ir.BoolKind || v.Kind() == ir.ListKind || v.Kind() == ir.MapKind {
		return v, v.Kind() == ir.BoolKind
	}
	switch strings.ToLower(strings.TrimFunc(v.PythonText(), python.IsSpace)) {
	case "1", "t", "true", "on", "y", "yes":
		return ir.Bool(true).Like(v), true
	case "0", "f", "false", "off", "n", "no":
		return ir.Bool(false).Like(v), true
	}
	return v, false
}

// toString is Python's str, on a value that may have holes.
func toString(v ir.Value) ir.Value {
	switch {
	case v.Kind() == ir.StringKind:
		return v
	case v.IsHole():
		return retype(ir.StringType.Plain(), v)
	case !v.IsKnown():
		return inspect.AsText(v)
	}
	return ir.String(v.PythonText()).Like(v)
}

// split returns the items of a string between its commas, of which "" has one.
func split(v ir.Value) []ir.Value {
	items := make([]ir.Value, 0, strings.Count(v.Text(), ",")+1)
	for item := range strings.SplitSeq(v.Text(), ",") {
		items = append(items, ir.String(item).Like(v))
	}
	return items
}

// commaList is Heat's delim_string_to_list.
func commaList(v ir.Value) ir.Value {
	if v.Text() == "" {
		return ir.List().Like(v)
	}
	return ir.List(split(v)...).Like(v)
}

func consistsOf(text, alphabet string) bool { return text != "" && strings.Trim(text, alphabet) == "" }

func isDigits(text string) bool { return consistsOf(text, "0123456789") }

// exact returns a number or a boolean without rounding, or nil for NaN.
func exact(v ir.Value) *big.Float {
	switch {
	case v.Kind() != ir.FloatKind:
		whole, _ := python.Int(v)
		return new(big.Float).SetInt(whole.BigInt())
	case math.IsNaN(v.Float()):
		return nil
	}
	return big.NewFloat(v.Float())
}

// less is Python's < on numbers and booleans.
func less(a, b ir.Value) bool {
	if a.Kind() == ir.IntKind && b.Kind() == ir.IntKind && a.Int() != math.MaxInt64 && a.Int() != math.MinInt64 {
		return a.Int() < b.Int()
	}
	x, y := exact(a), exact(b)
	return x != nil && y != nil && x.Cmp(y) < 0
}

// parseJSON is Python's json.loads. Every part of the result has the trail of the text.
func parseJSON(text ir.Value) (ir.Value, bool) {
	parsed, err := ir.ParseJSON(text.Text())
	var adopt func(ir.Value) ir.Value
	adopt = func(v ir.Value) ir.Value {
		return v.MapChildren(adopt).Like(text)
	}
	return adopt(parsed), err == nil
}
