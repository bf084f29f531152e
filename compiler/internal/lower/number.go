package lower

import (
	"errors"
	"math/big"
	"strconv"
	"strings"

	"github.com/hotc-project/hotc/ir"
)

// maxDigits is Python's limit on turning text into an integer.
const maxDigits = 4300

// toNumber reads a constraint's bound as Python's int or else float would. It
// gives null for what is no number.
func toNumber(v ir.Value) ir.Value {
	switch {
	case v.IsNumber():
		return v
	case v.Kind() == ir.BoolKind && v.Bool():
		return ir.Int(1)
	case v.Kind() == ir.BoolKind:
		return ir.Int(0)
	}
	text := strings.TrimSpace(v.Text())
	if len(text) > maxDigits || strings.ContainsAny(text, "xX") || !underscoresJoinDigits(text) {
		return ir.Null()
	}
	text = strings.ReplaceAll(text, "_", "")
	if i, ok := new(big.Int).SetString(text, 10); ok {
		return ir.BigInt(i)
	}
	if f, err := strconv.ParseFloat(text, 64); err == nil || errors.Is(err, strconv.ErrRange) {
		return ir.Float(f)
	}
	return ir.Null()
}

func underscoresJoinDigits(text string) bool {
	isDigit := func(i int) bool { return 0 <= i && i < len(text) && '0' <= text[i] && text[i] <= '9' }
	for i := range len(text) {
		if text[i] == '_' && (!isDigit(i-1) || !isDigit(i+1)) {
			return false
		}
	}
	return true
}
