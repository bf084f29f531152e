package yaql

import (
	"math"
	"math/big"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"unicode"
)

// maxDigits is Python's limit on an integer that is read from or written as decimal text.
const maxDigits = 4300

// bigOf returns the value of an integer or a boolean.
func bigOf(v value) *big.Int {
	if n, ok := v.(integer); ok {
		return n.Int
	}
	if truthy(v) {
		return big.NewInt(1)
	}
	return new(big.Int)
}

// floatOf returns the value of a number or a boolean.
func (m *machine) floatOf(v value) float64 {
	if f, ok := v.(float); ok {
		return float64(f)
	}
	f, _ := bigOf(v).Float64()
	if !isFinite(f) {
		m.fail("the integer is too large to be used with fractions")
	}
	return f
}

func isFinite(f float64) bool { return !math.IsInf(f, 0) && !math.IsNaN(f) }

// exact returns the value of a finite number as a fraction.
func (m *machine) exact(v value) *big.Rat {
	f, ok := v.(float)
	if !ok {
		return new(big.Rat).SetInt(bigOf(v))
	}
	if !isFinite(float64(f)) {
		m.fail("a finite number is needed here")
	}
	return new(big.Rat).SetFloat64(float64(f))
}

func (m *machine) truncate(f float) integer {
	return integer{m.exact(float(math.Trunc(float64(f)))).Num()}
}

// floorDivide rounds down, so that the remainder has the sign of b.
func floorDivide(a, b *big.Int) (quotient, remainder *big.Int) {
	quotient, remainder = new(big.Int).QuoRem(a, b, new(big.Int))
	if remainder.Sign() == -b.Sign() {
		quotient.Sub(quotient, big.NewInt(1))
		remainder.Add(remainder, b)
	}
	return quotient, remainder
}

func roundHalfEven(r *big.Rat) *big.Int {
	quotient, remainder := floorDivide(r.Num(), r.Denom())
	if order := remainder.Lsh(remainder, 1).Cmp(r.Denom()); order > 0 || order == 0 && quotient.Bit(0) == 1 {
		quotient.Add(quotient, big.NewInt(1))
	}
	return quotient
}

// floatPower is math.Pow, but correctly rounded, as C's is: Go's is off in the
// last digit for as little as pow(1.1, 10). It multiplies the squares and the
// square roots of the base that the bits of the exponent pick.
func (m *machine) floatPower(base, exponent float64) float64 {
	const largestExact, precision, rootCost = 1 << 16, 192, 24
	units, fraction := math.Modf(math.Abs(exponent))
	if !isFinite(base+exponent) || base == 0 || units > largestExact || base < 0 && fraction != 0 {
		return math.Pow(base, exponent)
	}
	precise := func(f float64) *big.Float { return new(big.Float).SetPrec(precision).SetFloat64(f) }
	result := precise(1)
	for n, square := int(units), precise(base); n > 0; n /= 2 {
		if m.step(2); n%2 == 1 {
			result.Mul(result, square)
		}
		square.Mul(square, square)
	}
	for root := precise(base); fraction > 0; {
		m.step(rootCost)
		root.Sqrt(root)
		if units, fraction = math.Modf(fraction * 2); units == 1 {
			result.Mul(result, root)
		}
	}
	if exponent < 0 {
		result.Quo(precise(1), result)
	}
	f, _ := result.Float64()
	return f
}

func (m *machine) checkSize(v value) {
	if n, ok := v.(integer); ok {
		m.checkBits(n.BitLen())
		m.allocate(n.BitLen()/8, 1)
	}
}

func (m *machine) checkBits(bits int) {
	if bits > maxIntegerBits {
		panic(m.at.limitf("an integer grows beyond %d bits", maxIntegerBits))
	}
}

func (m *machine) checkDigits(n integer) {
	m.weigh(n)
	if n.BitLen() > 3*maxDigits && len(strings.TrimPrefix(n.String(), "-")) > maxDigits {
		m.fail("an integer of more than %d digits cannot be written out", maxDigits)
	}
}

// asciiDigits replaces the decimal digits of other scripts, which Python reads too.
func asciiDigits(s string) string {
	return strings.Map(func(r rune) rune {
		if r <= unicode.MaxASCII || !unicode.IsDigit(r) {
			return r
		}
		zero := r
		for unicode.IsDigit(zero - 1) {
			zero--
		}
		return '0' + (r-zero)%10
	}, s)
}

var numberPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(strings.ReplaceAll(`^[+-]?(?i:inf|infinity|nan|(#\.?|(#)?\.#)(e[+-]?#)?)$`, "#", `\d(_?\d)*`))
})

// numeral cleans text that Python's float accepts, for Go's parsers.
func numeral(s string) (string, bool) {
	s = asciiDigits(strings.TrimFunc(s, isSpace))
	plain := s != "" && strings.Trim(s, "0123456789") == ""
	return strings.ReplaceAll(s, "_", ""), plain || len(s) <= maxLength && numberPattern().MatchString(s)
}

func parseInteger(s string) (integer, bool) {
	s, ok := numeral(s)
	if !ok || len(strings.TrimLeft(s, "+-")) > maxDigits {
		return integer{}, false
	}
	n, ok := new(big.Int).SetString(s, 10)
	return integer{n}, ok
}

func parseFloat(s string) (float, bool) {
	s, ok := numeral(s)
	if strings.EqualFold(strings.TrimLeft(s, "+-"), "nan") {
		return float(math.NaN()), ok
	}
	f, _ := strconv.ParseFloat(s, 64) // too large is infinite, as in Python
	return float(f), ok
}
