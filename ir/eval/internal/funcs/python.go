package funcs

import (
	"math"
	"strconv"
	"strings"
	"unicode"

	"github.com/hotc-project/hotc/ir"
)

// maxDigits is Python's limit on turning text into an integer.
const maxDigits = 4300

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
		return parseInt(v.Text())
	default:
		return 0, false
	}
	return int(max(math.MinInt32, min(f, math.MaxInt32))), true
}

// parseInt takes spaces around the number, single underscores within it, and
// the digits of any script.
func parseInt(text string) (int, bool) {
	text = strings.TrimSpace(text)
	sign := ""
	if strings.HasPrefix(text, "-") || strings.HasPrefix(text, "+") {
		sign, text = text[:1], text[1:]
	}
	var digits []rune
	for group := range strings.SplitSeq(text, "_") {
		if group == "" {
			return 0, false
		}
		for _, r := range group {
			if !unicode.IsDigit(r) || len(digits) == maxDigits {
				return 0, false
			}
			digits = append(digits, asciiDigit(r))
		}
	}
	n, _ := strconv.ParseInt(sign+string(digits), 10, 32) // out of range is clamped
	return int(n), true
}

// asciiDigit relies on Unicode keeping digits in runs from zero to nine.
func asciiDigit(r rune) rune {
	zero := r
	for unicode.IsDigit(zero - 1) {
		zero--
	}
	return '0' + (r-zero)%10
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

// isSpace is Python's str.isspace, which adds four ASCII separators to Go's.
func isSpace(r rune) bool { return unicode.IsSpace(r) || 0x1c <= r && r <= 0x1f }

// wantInt refuses what Python's int cannot convert.
func (a arg) wantInt(role string) *Fault {
	if _, ok := toInt(a.Value); ok || a.IsHole() && mayBe(a.Value, aString|aNumber|aBoolean) {
		return nil
	}
	return a.mismatch(role, "an integer")
}
