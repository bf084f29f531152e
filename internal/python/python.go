// Package python reads text as Python does, which Heat's conversions, its
// functions and YAQL all inherit.
package python

import (
	"errors"
	"math"
	"math/big"
	"strconv"
	"strings"
	"unicode"

	"github.com/hotc-project/hotc/ir"
)

// MaxDigits is Python's limit on an integer that is read from or written as decimal text.
const MaxDigits = 4300

// IsSpace is Python's str.isspace, which adds four ASCII separators to Go's.
func IsSpace(r rune) bool { return unicode.IsSpace(r) || r >= 0x1c && r <= 0x1f }

// ASCIIDigits replaces the decimal digits of other scripts, which Python reads too.
func ASCIIDigits(s string) string { return strings.Map(asciiDigit, s) }

func isDigit(b byte) bool { return b >= '0' && b <= '9' }

// numeral brings a number as Python reads it into the form that Go reads: no
// space around it, ASCII digits, and no underscores between digits.
func numeral(text string) string {
	text = ASCIIDigits(strings.TrimSpace(text))
	for i := range len(text) {
		if text[i] == '_' && (i == 0 || i+1 == len(text) || !isDigit(text[i-1]) || !isDigit(text[i+1])) {
			return ""
		}
	}
	return strings.ReplaceAll(text, "_", "")
}

// asciiDigit relies on Unicode keeping digits in runs of ten, from zero up.
func asciiDigit(r rune) rune {
	if r <= unicode.MaxASCII || !unicode.IsDigit(r) {
		return r
	}
	zero := r
	for unicode.IsDigit(zero - 1) {
		zero--
	}
	return '0' + (r-zero)%10
}

func unsigned(text string) string {
	if text != "" && (text[0] == '+' || text[0] == '-') {
		return text[1:]
	}
	return text
}

// ParseInt is Python's int on a string.
func ParseInt(text string) (ir.Value, bool) {
	text = numeral(text)
	if digits := unsigned(text); digits == "" || strings.Trim(digits, "0123456789") != "" || len(digits) > MaxDigits {
		return ir.Null(), false
	}
	if i, err := strconv.ParseInt(text, 10, 64); err == nil {
		return ir.Int(i), true
	}
	i, _ := new(big.Int).SetString(text, 10)
	return ir.BigInt(i), true
}

// ParseFloat is Python's float on a string.
func ParseFloat(text string) (ir.Value, bool) {
	text = numeral(text)
	if strings.EqualFold(unsigned(text), "nan") {
		return ir.Float(math.NaN()), true
	}
	f, err := strconv.ParseFloat(text, 64)
	return ir.Float(f), (err == nil || errors.Is(err, strconv.ErrRange)) && !strings.ContainsAny(text, "xX")
}

// Number is Heat's Schema.str_to_num. A boolean is a number to Python.
func Number(v ir.Value) (ir.Value, bool) {
	if v.Kind() != ir.StringKind {
		return v, v.IsNumber() || v.Kind() == ir.BoolKind
	}
	number, ok := ParseInt(v.Text())
	if !ok {
		number, ok = ParseFloat(v.Text())
	}
	return number.Like(v), ok
}

// Int is Python's int, which cuts off a fraction.
func Int(v ir.Value) (ir.Value, bool) {
	switch v.Kind() {
	case ir.IntKind:
		return v, true
	case ir.BoolKind:
		if v.Bool() {
			return ir.Int(1).Like(v), true
		}
		return ir.Int(0).Like(v), true
	case ir.FloatKind:
		if math.IsNaN(v.Float()) || math.IsInf(v.Float(), 0) {
			return v, false
		}
		whole, _ := big.NewFloat(v.Float()).Int(nil)
		return ir.BigInt(whole).Like(v), true
	default:
		number, ok := ParseInt(v.Text())
		return number.Like(v), ok
	}
}

// At indexes as Python does, from the end if i is negative.
func At[T any](items []T, i int) (item T, found bool) {
	if i < 0 {
		i += len(items)
	}
	if i < 0 || i >= len(items) {
		return item, false
	}
	return items[i], true
}

// Whole returns the integer that a number or a boolean equals, or nil if there is none.
func Whole(v ir.Value) *big.Int {
	if whole, ok := Int(v); ok && ir.Equal(whole, v) {
		return whole.BigInt()
	}
	return nil
}

// Truth says whether Python takes v for true.
func Truth(v ir.Value) ir.Truth {
	if !v.IsHole() {
		return ir.TruthOf(v.Truthy())
	}
	for _, part := range v.Parts() {
		if part.Truthy() || part.Kind() == ir.ReferenceKind {
			return ir.Yes
		}
	}
	return ir.Maybe
}

// YAMLFloat writes a float as PyYAML does, so that YAML 1.1 reads it back.
func YAMLFloat(v ir.Value) string {
	text := v.PythonJSON()
	switch {
	case math.IsNaN(v.Float()):
		return ".nan"
	case math.IsInf(v.Float(), 0):
		return strings.Replace(text, "Infinity", ".inf", 1)
	case !strings.Contains(text, "."):
		return strings.Replace(text, "e", ".0e", 1)
	}
	return text
}
