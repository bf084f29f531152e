package syntax

import (
	"errors"
	"math"
	"math/big"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/hotc-project/hotc/ir"
)

// The forms of number in YAML 1.1, as far as PyYAML knows them.
var (
	integerForm = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^[-+]?(0b[01_]+|0x[[:xdigit:]_]+|0[0-7_]*|[1-9][\d_]*(:[0-5]?\d)*)$`)
	})
	floatForm = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(([-+]?\d[\d_]*\.|\.\d)[\d_]*([eE][-+]\d+)?|[-+]?\d[\d_]*(:[0-5]?\d)+\.[\d_]*)$`)
	})
)

// plainScalar gives a scalar without quotes the type that its form implies.
func (b *builder) plainScalar(text string, span ir.Span, isKey bool) *ir.Expr {
	if (text == "=" || text == "<<") && !isKey {
		return b.bad(span, "this symbol has a meaning of its own in YAML 1.1, so Heat cannot read it as a value", "put it in quotes")
	}
	v, ok := resolve(text)
	if !ok {
		return b.bad(span, "this looks like an integer, but it has no digits or too many", "put it in quotes")
	}
	return b.scalar(v, span)
}

// isWord reports quickly that a plain scalar is surely a string.
func isWord(text string) bool {
	if text == "" || text[0] < 'A' {
		return false
	}
	_, special := keyword(text)
	return !special
}

func keyword(text string) (ir.Value, bool) {
	switch text {
	case "", "~", "null", "Null", "NULL":
		return ir.Null(), true
	case "true", "True", "TRUE", "yes", "Yes", "YES", "on", "On", "ON":
		return ir.Bool(true), true
	case "false", "False", "FALSE", "no", "No", "NO", "off", "Off", "OFF":
		return ir.Bool(false), true
	case ".inf", ".Inf", ".INF", "+.inf", "+.Inf", "+.INF":
		return ir.Float(math.Inf(1)), true
	case "-.inf", "-.Inf", "-.INF":
		return ir.Float(math.Inf(-1)), true
	case ".nan", ".NaN", ".NAN":
		return ir.Float(math.NaN()), true
	}
	return ir.Value{}, false
}

// resolve reads a plain scalar. It fails on integers that Python cannot convert.
func resolve(text string) (ir.Value, bool) {
	if v, ok := keyword(text); ok {
		return v, true
	}
	switch c := text[0]; {
	case !isDigit(c) && c != '-' && c != '+' && c != '.':
	case isDigit(c) && c != '0' && skipDigits(text, 0) == len(text), text == "0":
		return parseInteger(text)
	case strings.Count(text, ".") > 1, !strings.Contains(text, ".") && strings.Contains(text[1:], "-"):
		// Addresses and dates are common, and spare most runs the patterns.
	case integerForm().MatchString(text):
		return parseInteger(text)
	case floatForm().MatchString(text):
		return parseFloat(text)
	}
	return ir.String(text), true
}

func skipDigits(text string, i int) int {
	for i < len(text) && isDigit(text[i]) {
		i++
	}
	return i
}

// cutSign also drops underscores.
func cutSign(text string) (digits string, negative bool) {
	text = strings.ReplaceAll(strings.TrimSpace(text), "_", "")
	if digits, negative = strings.CutPrefix(text, "-"); negative {
		return digits, true
	}
	return strings.TrimPrefix(text, "+"), false
}

func parseInteger(text string) (ir.Value, bool) {
	if i, err := strconv.ParseInt(text, 10, 64); err == nil && text[0] > '0' {
		return ir.Int(i), true
	}
	digits, negative := cutSign(text)
	if len(digits) > 4*maxDigits { // too long even in binary
		return ir.Value{}, false
	}
	total := new(big.Int)
	for part := range strings.SplitSeq(digits, ":") {
		base := 10
		if strings.HasPrefix(digits, "0") {
			base = 0 // told by the prefix
		}
		i, ok := new(big.Int).SetString(part, base)
		if !ok {
			return ir.Value{}, false
		}
		total.Mul(total, big.NewInt(60)).Add(total, i)
	}
	ok := len(total.String()) <= maxDigits
	if negative {
		total.Neg(total)
	}
	return ir.BigInt(total), ok
}

func parseFloat(text string) (ir.Value, bool) {
	digits, negative := cutSign(strings.ToLower(text))
	if digits == ".inf" || digits == ".nan" {
		digits = digits[1:]
	}
	total, weight := 0.0, 1.0
	for _, part := range slices.Backward(strings.Split(digits, ":")) {
		f, err := strconv.ParseFloat(part, 64)
		if err != nil && !errors.Is(err, strconv.ErrRange) {
			return ir.Value{}, false
		}
		total += float64(f * weight) // the conversion forbids a fused operation, which rounds differently
		weight *= 60
	}
	if negative {
		total = -total
	}
	return ir.Float(total), true
}
