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
