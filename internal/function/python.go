package function

import (
	"math"

	"github.com/hotc-project/hotc/internal/python"
	"github.com/hotc-project/hotc/ir"
)

// toInt is Python's int, clamped to 32 bits, which holds any index or port.
func toInt(v ir.Value) (int, bool) {
	whole, ok := python.Int(v)
	return int(max(math.MinInt32, min(whole.Int(), math.MaxInt32))), ok
}

// wantInt refuses what Python's int cannot convert.
func (a arg) wantInt(role string) *Fault {
	if _, ok := toInt(a.Value); ok || a.IsHole() && mayBe(a.Value, aString|aNumber|aBoolean) {
		return nil
	}
	return a.mismatch(role, "an integer")
}
