package conform

import (
	"errors"
	"math"
	"math/big"
	"strconv"
	"strings"
	"unicode"

	"github.com/hotc-project/hotc/ir"
)

// maxDigits is Python's own limit on turning text into an integer.
const maxDigits = 4300

// toNumber is Heat's Schema.str_to_num. A boolean is a number to Python.
func toNumber(v ir.Value) (ir.Value, bool) {
	if v.Kind() != ir.StringKind {
		return v, v.IsNumber() || v.Kind() == ir.BoolKind
	}
	number, ok := parseInt(v.Text())
	if !ok {
		number, ok = parseFloat(v.Text())
	}
	return number.Like(v), ok
}

// toInteger is Python's int, which cuts off a fraction.
func toInteger(v ir.Value) (ir.Value, bool) {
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
		number, ok := parseInt(v.Text())
		return number.Like(v), ok
	}
}

// toBoolean is oslo's strict bool_from_string.
func toBoolean(v ir.Value) (ir.Value, bool) {
	if v.Kind() == ir.BoolKind || v.Kind() == ir.ListKind || v.Kind() == ir.MapKind {
		return v, v.Kind() == ir.BoolKind
	}
	switch strings.ToLower(strings.TrimFunc(v.PythonText(), isSpace)) {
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
		return computed(ir.StringType.Plain(), v)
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

func isSpace(r rune) bool { return unicode.IsSpace(r) || r >= 0x1c && r <= 0x1f }

func isDigit(b byte) bool { return b >= '0' && b <= '9' }

func consistsOf(text, alphabet string) bool { return text != "" && strings.Trim(text, alphabet) == "" }

func isDigits(text string) bool { return consistsOf(text, "0123456789") }

// numeral brings a number as Python reads it into the form that Go reads: no
// space around it, ASCII digits, and no underscores between digits.
func numeral(text string) string {
	text = strings.Map(asciiDigit, strings.TrimSpace(text))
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

func parseInt(text string) (ir.Value, bool) {
	text = numeral(text)
	if digits := unsigned(text); !isDigits(digits) || len(digits) > maxDigits {
		return ir.Null(), false
	}
	if i, err := strconv.ParseInt(text, 10, 64); err == nil {
		return ir.Int(i), true
	}
	i, _ := new(big.Int).SetString(text, 10)
	return ir.BigInt(i), true
}

func parseFloat(text string) (ir.Value, bool) {
	text = numeral(text)
	if strings.EqualFold(unsigned(text), "nan") {
		return ir.Float(math.NaN()), true
	}
	f, err := strconv.ParseFloat(text, 64)
	return ir.Float(f), (err == nil || errors.Is(err, strconv.ErrRange)) && !strings.ContainsAny(text, "xX")
}

// exact returns a number or a boolean without rounding, or nil for NaN.
func exact(v ir.Value) *big.Float {
	switch {
	case v.Kind() != ir.FloatKind:
		whole, _ := toInteger(v)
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

// nanStandIn takes the place of NaN, for which JSON has no spelling at all.
const nanStandIn = "\x00NaN\x00"

// parseJSON is Python's json.loads, which also reads NaN and Infinity. Every part
// of the result has the trail of the text.
func parseJSON(text ir.Value) (ir.Value, bool) {
	parsed, err := ir.ParseJSON(text.Text())
	if err != nil {
		parsed, err = ir.ParseJSON(spellConstants(text.Text()))
	}
	var adopt func(ir.Value) ir.Value
	adopt = func(v ir.Value) ir.Value {
		if v.Text() == nanStandIn {
			v = ir.Float(math.NaN())
		}
		return v.MapChildren(adopt).Like(text)
	}
	return adopt(parsed), err == nil
}

func spellConstants(text string) string {
	var b strings.Builder
	constants := strings.NewReplacer("-Infinity", " -1e999 ", "Infinity", " 1e999 ", "NaN", `"\u0000NaN\u0000"`)
	for text != "" {
		outside, _, _ := strings.Cut(text, `"`)
		end := len(outside) + 1
		for end < len(text) && text[end] != '"' {
			if text[end] == '\\' {
				end++
			}
			end++
		}
		end = min(end+1, len(text))
		b.WriteString(constants.Replace(outside) + text[len(outside):end])
		text = text[end:]
	}
	return b.String()
}
