package function

import (
	"math"

	"github.com/hotc-project/hotc/internal/python"
	"github.com/hotc-project/hotc/ir"
)

// toInt is Python's int, clamped to 32 bits, which holds any index or port.
func toInt(v ir.Value) (int, bool) {
	var f float64
	switch v.Kind() {
	case ir.BoolKind:
		if v.Bool() {
			f = 1
		}
	case ir.IntKind:
		f = float64(v.Int())
	case ir.FloatKind:
		if f = v.Float(); math.IsNaN(f) || math.IsInf(f, 0) {
			return 0, false
		}
	case ir.StringKind:
		parsed, ok := python.ParseInt(v.Text())
		if f = float64(parsed.Int()); !ok {
			return 0, false
		}
	default:
		return 0, false
	}
	return int(max(math.MinInt32, min(f, math.MaxInt32))), true
}

// at indexes as Python does, from the end if i is negative.
func at(items []ir.Value, i int) (ir.Value, bool) {
	if i < 0 {
		i += len(items)
	}
	if i < 0 || i >= len(items) {
		return ir.Null(), false
	}
	return items[i], true
}

// wantInt refuses what Python's int cannot convert.
func (a arg) wantInt(role string) *Fault {
	if _, ok := toInt(a.Value); ok || a.IsHole() && mayBe(a.Value, aString|aNumber|aBoolean) {
		return nil
	}
	return a.mismatch(role, "an integer")
}
