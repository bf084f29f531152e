package yaql

import (
	"cmp"
	"math"
	"math/big"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// A layout is what follows the colon in a field of Python's str.format.
type layout struct {
	fill, align, sign, grouping, verb string
	noNegativeZero, alternate         bool
	width, precision                  int // precision is -1 if not given
}

var layoutPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?s)^(?:(.)?([<>=^]))?([-+ ])?(z)?(#)?(0)?(\d*)([,_])?(?:\.(\d+))?([bcdeEfFgGnosxX%])?$`)
})

func (m *machine) formatValue(v value, spec string) string {
	if spec == "" {
		return m.pythonStr(v)
	}
	if t, ok := v.(datetime); ok {
		return string(m.strftime(t, spec))
	}
	formatted, ok := "", false
	if parts := layoutPattern().FindStringSubmatch(spec); parts != nil {
		l := m.layout(parts, is(v, textKind))
		switch {
		case is(v, textKind):
			formatted, ok = m.layOutText(l, string(v.(text)))
		case is(v, intKind|boolKind) && strings.Contains("bcdnoxX", l.verb):
			m.checkDigits(integer{bigOf(v)})
			formatted, ok = l.integer(bigOf(v))
		case is(v, numberKind|boolKind) && strings.Contains("eEfFgGn%", l.verb):
			formatted, ok = l.float(m.floatOf(v)), true
		}
		ok = ok && (l.verb != "n" || l.grouping == "")
	}
	if !ok {
		m.fail("the format %s does not suit %s", m.show(text(spec)), v.kind())
	}
	return formatted
}

func (m *machine) layout(parts []string, isText bool) layout {
	l := layout{
		fill: parts[1], align: parts[2], sign: parts[3], noNegativeZero: parts[4] != "", alternate: parts[5] != "",
		grouping: parts[8], verb: parts[10], precision: -1,
	}
	l.width, _ = strconv.Atoi(parts[7]) // one that is too large becomes the largest int
	if parts[9] != "" {
		l.precision, _ = strconv.Atoi(parts[9])
	}
	m.allocate(max(l.width, l.precision), utf8.UTFMax)
	m.step(max(l.width, l.precision) / 8)
	switch {
	case l.align != "":
	case isText:
		l.align = "<"
	case parts[6] == "0":
		l.align = "="
	}
	l.fill = cmp.Or(l.fill, parts[6], " ")
	return l
}

func (m *machine) layOutText(l layout, s string) (string, bool) {
	if runes := m.runes(s); l.precision >= 0 && l.precision < len(runes) {
		s = string(runes[:l.precision])
	}
	return l.pad("", s), l.sign+l.grouping == "" && !l.alternate && !l.noNegativeZero && l.align != "=" && strings.Contains("s", l.verb)
}

func (l layout) pad(prefix, body string) string {
	missing := max(0, l.width-utf8.RuneCountInString(prefix+body))
	switch l.align {
	case "<":
		return prefix + body + strings.Repeat(l.fill, missing)
	case "^":
		return strings.Repeat(l.fill, missing/2) + prefix + body + strings.Repeat(l.fill, missing-missing/2)
	case "=":
		return prefix + strings.Repeat(l.fill, missing) + body
	}
	return strings.Repeat(l.fill, missing) + prefix + body
}

// number puts a number together: the sign, a prefix such as 0x, digits in groups, and the rest.
func (l layout) number(negative bool, prefix, digits, rest string, group int) string {
	if negative {
		prefix = "-" + prefix
	} else if l.sign != "-" {
		prefix = l.sign + prefix
	}
	if l.grouping == "" || digits == "" {
		return l.pad(prefix, digits+rest)
	}
	if room := l.width - len(prefix) - len(rest); l.fill == "0" && l.align == "=" {
		digits = strings.Repeat("0", max(0, room-(room-1)/(group+1)-len(digits))) + digits
	}
	var b strings.Builder
	for i := range len(digits) {
		if i > 0 && (len(digits)-i)%group == 0 {
			b.WriteString(l.grouping)
		}
		b.WriteByte(digits[i])
	}
	return l.pad(prefix, b.String()+rest)
}

func (l layout) integer(n *big.Int) (string, bool) {
	ok := l.precision < 0 && !l.noNegativeZero
	if l.verb == "c" {
		ok = ok && l.sign+l.grouping == "" && !l.alternate && n.IsUint64() && n.Uint64() <= unicode.MaxRune
		return l.pad("", string(rune(n.Int64()))), ok
	}
	base, group, prefix := 10, 3, ""
	if b, found := map[string]int{"b": 2, "o": 8, "x": 16, "X": 16}[l.verb]; found {
		base, group, ok = b, 4, ok && l.grouping != ","
		if l.alternate {
			prefix = "0" + l.verb
		}
	}
	digits := new(big.Int).Abs(n).Text(base)
	if l.verb == "X" {
		digits = strings.ToUpper(digits)
	}
	return l.number(n.Sign() < 0, prefix, digits, "", group), ok
}

func (l layout) float(f float64) string {
	suffix := ""
	if l.verb == "%" {
		f, suffix = f*100, "%"
	}
	body := l.magnitude(math.Abs(f))
	negative := math.Signbit(f) && !math.IsNaN(f)
	if rounded, _ := strconv.ParseFloat(body, 64); l.noNegativeZero && rounded == 0 {
		negative = false
	}
	point := lengthWhile(body, isASCIIDigit)
	if l.alternate && isFinite(f) && !strings.Contains(body, ".") {
		body = body[:point] + "." + body[point:]
	}
	if l.verb != strings.ToLower(l.verb) {
		body = strings.ToUpper(body)
	}
	return l.number(negative, "", body[:point], body[point:]+suffix, 3)
}

func (l layout) magnitude(f float64) string {
	const defaultPrecision = 6
	verb, precision := strings.ToLower(l.verb), l.precision
	if precision < 0 {
		precision = defaultPrecision
	}
	switch {
	case !isFinite(f) || verb == "" && l.precision < 0:
		return float(f).text()
	case verb == "e":
		return strconv.FormatFloat(f, 'e', precision, 64)
	case verb == "f" || verb == "%":
		return strconv.FormatFloat(f, 'f', precision, 64)
	}
	return l.general(f, max(1, precision))
}

// general is the g format. Without a verb, Python keeps a digit after the point.
func (l layout) general(f float64, digits int) string {
	mantissa, suffix, _ := strings.Cut(strconv.FormatFloat(f, 'e', digits-1, 64), "e")
	exponent, _ := strconv.Atoi(suffix)
	suffix = "e" + suffix
	if exponent >= -4 && exponent < digits && (l.verb != "" || exponent < digits-1) {
		mantissa, suffix = strconv.FormatFloat(f, 'f', digits-1-exponent, 64), ""
	}
	if !l.alternate && strings.Contains(mantissa, ".") {
		mantissa = strings.TrimSuffix(strings.TrimRight(mantissa, "0"), ".")
	}
	if l.verb == "" && suffix == "" && !strings.Contains(mantissa, ".") {
		mantissa += ".0"
	}
	return mantissa + suffix
}
