package yaql

import (
	"math"
	"math/big"
	"strings"

	"github.com/hotc-project/hotc/internal/python"
)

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
	if n.BitLen() > 3*python.MaxDigits && len(strings.TrimPrefix(n.String(), "-")) > python.MaxDigits {
		m.fail("an integer of more than %d digits cannot be written out", python.MaxDigits)
	}
}

func parseInteger(s string) (integer, bool) {
	v, ok := python.ParseInt(s)
	return integer{v.BigInt()}, ok
}

func parseFloat(s string) (float, bool) {
	v, ok := python.ParseFloat(s)
	return float(v.Float()), ok
}
