package yaql

import (
	"math"
	"math/big"
	"math/rand/v2"
)

// Arithmetic, with Python's integers of any size.
var mathRows = []row{
	{operator, "+|-|*|/|mod(left number, right number) number", func(c *call) value {
		if c.args[0].kind()|c.args[1].kind() == intKind {
			return integer{c.integerOperation(c.big(0), c.big(1))}
		}
		return float(c.floatOperation(c.floatOf(c.args[0]), c.floatOf(c.args[1])))
	}},
	{operator, "+(op number) number", func(c *call) value { return c.args[0] }},
	{operator, "-(op number) number", func(c *call) value {
		if f, ok := c.args[0].(float); ok {
			return -f
		}
		return integer{new(big.Int).Neg(c.big(0))}
	}},
	{operator, "<|<=|>|>=(left number, right number) boolean", func(c *call) value {
		order, ok := compareNumbers(c.args[0], c.args[1])
		return boolean(ok) && c.holds(order)
	}},
	{function, "abs(op number) number", func(c *call) value {
		if f, ok := c.args[0].(float); ok {
			return float(math.Abs(float64(f)))
		}
		return integer{new(big.Int).Abs(c.big(0))}
	}},
	{function, "sign(num number) integer", func(c *call) value {
		order, _ := compareNumbers(c.args[0], whole(0))
		return whole(order)
	}},
	{function, "int(value value) integer", toInteger},
	{function, "float(value value) number", toFloat},
	{function, "isInteger(value value) boolean", func(c *call) value { return c.isA(intKind) }},
	{function, "isNumber(value value) boolean", func(c *call) value { return c.isA(numberKind) }},
	{function, "max|min(a value, b value)", func(c *call) value { return c.extreme(c.args[0], c.args[1]) }},
	{function, "pow(a number, b number, c number? = null) number", power},
	{function, "round(number number, ndigits integer = 0) number", round},
	{function, "bitwiseAnd|bitwiseOr|bitwiseXor(left integer, right integer)", func(c *call) value {
		result := c.integerOperation(c.big(0), c.big(1))
		if c.args[0].kind()|c.args[1].kind() == boolKind {
			return boolean(result.Sign() != 0)
		}
		return integer{result}
	}},
	{function, "bitwiseNot(arg integer) integer", func(c *call) value { return integer{new(big.Int).Not(c.big(0))} }},
	{function, "shiftBitsLeft|shiftBitsRight(value integer, bitsNumber integer) integer", shift},
	{function, "random() number", func(c *call) value {
		c.requireLive()
		return float(rand.Float64())
	}},
	{function, "random(from value, to value) integer", randomInteger},
}

func (c *call) integerOperation(a, b *big.Int) *big.Int {
	result := new(big.Int)
	switch c.name {
	case "+":
		return result.Add(a, b)
	case "-":
		return result.Sub(a, b)
	case "*":
		return result.Mul(a, b)
	case "bitwiseAnd":
		return result.And(a, b)
	case "bitwiseOr":
		return result.Or(a, b)
	case "bitwiseXor":
		return result.Xor(a, b)
	}
	if b.Sign() == 0 {
		c.fail("cannot divide by zero")
	}
	quotient, remainder := floorDivide(a, b)
	if c.name == "/" {
		return quotient
	}
	return remainder
}

func (c *call) floatOperation(a, b float64) float64 {
	switch {
	case c.name == "+":
		return a + b
	case c.name == "-":
		return a - b
	case c.name == "*":
		return a * b
	case b == 0:
		c.fail("cannot divide by zero")
	case c.name == "/":
		return a / b
	}
	remainder := math.Mod(a, b)
	if remainder != 0 && (remainder < 0) != (b < 0) {
		return remainder + b
	}
	return math.Copysign(remainder, b)
}

// extreme returns the larger of two values for max, and the smaller for min.
func (c *call) extreme(a, b value) value {
	if truthy(c.apply(">", b, a)) == (c.name == "max") {
		return b
	}
	return a
}

func toInteger(c *call) value {
	switch v := c.args[0].(type) {
	case null:
		return whole(0)
	case boolean, integer:
		return integer{bigOf(v)}
	case float:
		return c.truncate(v)
	case text:
		c.step(len(v))
		if n, ok := parseInteger(string(v)); ok {
			return n
		}
	}
	panic(c.at.errorf("cannot read %s as an integer", c.show(c.args[0])))
}

func toFloat(c *call) value {
	switch v := c.args[0].(type) {
	case null:
		return float(0)
	case boolean, integer, float:
		return float(c.floatOf(v))
	case text:
		c.step(len(v))
		if f, ok := parseFloat(string(v)); ok {
			return f
		}
	}
	panic(c.at.errorf("cannot read %s as a number", c.show(c.args[0])))
}

func power(c *call) value {
	integers := c.args[0].kind()|c.args[1].kind() == intKind
	switch {
	case !c.isNull(2) && (!integers || !is(c.args[2], intKind) || c.big(2).Sign() == 0):
		c.fail("pow with a modulus needs three integers, the last not zero")
	case !c.isNull(2):
		return c.modularPower(c.big(0), c.big(1), c.big(2))
	case integers && c.big(1).Sign() >= 0:
		if bits := c.big(0).BitLen() - 1; bits > 0 {
			c.checkBits(min(c.int(1), maxIntegerBits+1) * bits)
		}
		result := integer{new(big.Int).Exp(c.big(0), c.big(1), nil)}
		c.weigh(result)
		return result
	}
	a, b := c.floatOf(c.args[0]), c.floatOf(c.args[1])
	result := c.floatPower(a, b)
	if isFinite(a) && isFinite(b) && !isFinite(result) {
		c.fail("this power is not a real number, or is too large")
	}
	return float(result)
}

func (m *machine) modularPower(base, exponent, modulus *big.Int) value {
	words := len(modulus.Bits())
	m.step(exponent.BitLen() * (1 + words*words/64))
	size := new(big.Int).Abs(modulus)
	result := new(big.Int).Exp(new(big.Int).Mod(base, size), exponent, size)
	if result == nil {
		m.fail("the base has no inverse for this modulus, so the exponent cannot be negative")
	}
	_, result = floorDivide(result, modulus)
	return integer{result}
}

// round rounds the exact value, halves to even, and keeps the type.
func round(c *call) value {
	const floatDigits = 400 // beyond what any float has on either side of the point
	f, isFloat := c.args[0].(float)
	digits, exact := c.int(1), new(big.Rat)
	switch {
	case isFloat && !isFinite(float64(f)), !isFloat && digits >= 0:
		return c.args[0]
	case isFloat:
		exact.SetFloat64(float64(f))
		digits = max(-floatDigits, min(digits, floatDigits))
	default:
		exact.SetInt(c.big(0))
		digits = max(digits, -c.big(0).BitLen()-1)
	}
	c.step(16 + max(digits, -digits))
	scale := new(big.Rat).SetInt(new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(max(digits, -digits))), nil))
	if digits < 0 {
		scale.Inv(scale)
	}
	exact.SetInt(roundHalfEven(exact.Mul(exact, scale))).Quo(exact, scale)
	if !isFloat {
		return integer{exact.Num()}
	}
	rounded, _ := exact.Float64()
	if !isFinite(rounded) {
		c.fail("the rounded number is too large")
	}
	return float(math.Copysign(rounded, float64(f)))
}

func shift(c *call) value {
	count := c.int(1)
	switch {
	case count < 0:
		c.fail("cannot shift by a negative number of bits")
	case c.name == "shiftBitsRight" || c.big(0).Sign() == 0:
		return integer{new(big.Int).Rsh(c.big(0), uint(count))}
	}
	c.checkBits(count)
	return integer{new(big.Int).Lsh(c.big(0), uint(count))}
}

func randomInteger(c *call) value {
	var bounds [2]*big.Int
	for i, v := range c.args {
		if f, ok := v.(float); ok && float64(f) == math.Trunc(float64(f)) {
			v = c.truncate(f)
		}
		if !is(v, intKind|boolKind) {
			c.fail("the bounds of random must be integers")
		}
		bounds[i] = bigOf(v)
	}
	width := new(big.Int).Sub(bounds[1], bounds[0])
	if width.Sign() < 0 {
		c.fail("the first bound of random is above the second")
	}
	if width.Sign() > 0 {
		c.requireLive()
	}
	chance := new(big.Int).SetUint64(rand.Uint64())
	width.Add(width, big.NewInt(1)).Mul(width, chance).Rsh(width, 64)
	return integer{width.Add(width, bounds[0])}
}
