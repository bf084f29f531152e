package ir_test

import (
	"fmt"
	"math"
	"math/big"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/hotc-project/hotc/ir"
)

func data(t testing.TB, text string) ir.Value {
	t.Helper()
	v, err := ir.ParseJSON(text)
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return v
}

func TestPythonTextAndJSON(t *testing.T) {
	for _, c := range []struct {
		value      ir.Value
		repr, json string
	}{
		{ir.Null(), `None`, `null`},
		{ir.Bool(true), `True`, `true`},
		{ir.Int(math.MinInt64), `-9223372036854775808`, `-9223372036854775808`},
		{ir.BigInt(new(big.Int).Lsh(big.NewInt(-1), 64)), `-18446744073709551616`, `-18446744073709551616`},
		{ir.Float(1), `1.0`, `1.0`},
		{ir.Float(math.Copysign(0, -1)), `-0.0`, `-0.0`},
		{ir.Float(1e15), `1000000000000000.0`, `1000000000000000.0`},
		{ir.Float(9999999999999998), `9999999999999998.0`, `9999999999999998.0`},
		{ir.Float(1e16), `1e+16`, `1e+16`},
		{ir.Float(0.0001), `0.0001`, `0.0001`},
		{ir.Float(0.000015), `1.5e-05`, `1.5e-05`},
		{ir.Float(5e-324), `5e-324`, `5e-324`},
		{ir.Float(math.Inf(-1)), `-inf`, `-Infinity`},
		{ir.Float(math.NaN()), `nan`, `NaN`},
		{ir.String(`it's`), `"it's"`, `"it's"`},
		{ir.String(`'"\`), `'\'"\\'`, `"'\"\\"`},
		{ir.String("\n\r\t\b\f\x00\x7f"), `'\n\r\t\x08\x0c\x00\x7f'`, `"\n\r\t\b\f\u0000\u007f"`},
		{ir.String("é日😀</"), `'é日😀</'`, `"\u00e9\u65e5\ud83d\ude00</"`},
		{ir.String("\u00a0\u2028\U000e0001"), `'\xa0\u2028\U000e0001'`, `"\u00a0\u2028\udb40\udc01"`},
		{data(t, `{"b":[],"a":{"c":[1,"x"]}}`), `{'b': [], 'a': {'c': [1, 'x']}}`, `{"b": [], "a": {"c": [1, "x"]}}`},
	} {
		if got := ir.List(c.value).PythonText(); got != "["+c.repr+"]" {
			t.Errorf("repr: got %s, want [%s]", got, c.repr)
		}
		if got := c.value.PythonJSON(); got != c.json {
			t.Errorf("JSON: got %s, want %s", got, c.json)
		}
	}
	if got := ir.String("it's").PythonText(); got != "it's" {
		t.Errorf("a string by itself is not quoted: got %s", got)
	}
}

func TestString(t *testing.T) {
	for want, v := range map[string]ir.Value{
		`{"a": [null, true, 1.0, "é\n"]}`: data(t, `{"a": [null, true, 1.0, "é\n"]}`),
		`[(id of web/0), (unknown)]`:      ir.List(ir.Reference("web/0"), ir.Unknown(ir.AnyType.Plain())),
		`["a", ******]`:                   ir.List(ir.String("a"), ir.Int(1).Secret()),
	} {
		if got := v.String(); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestStringIsShort(t *testing.T) {
	shared := ir.String("x")
	for range 100 { // more text than any machine holds
		shared = ir.List(shared, shared)
	}
	long := ir.List(slices.Repeat([]ir.Value{ir.Null()}, 1000)...)
	for _, v := range []ir.Value{shared, long, ir.String(strings.Repeat("日", 1000)), ir.String(strings.Repeat("😀", 1000))} {
		if got := v.String(); utf8.RuneCountInString(got) != 80 || !strings.HasSuffix(got, "…") || strings.Contains(got, `\x`) {
			t.Errorf("got %s", got)
		}
	}
}

func TestSecretsDoNotShow(t *testing.T) {
	const word = "swordfish"
	secret := ir.String(word).Secret()
	table := data(t, `{"swordfish": ["swordfish"]}`).Secret()
	for name, v := range map[string]ir.Value{
		"itself":        secret,
		"in a map":      ir.Map(ir.Entry{Key: "k", Value: ir.List(secret)}),
		"as a key":      table,
		"taken out":     table.Get(word).Items()[0],
		"sorted":        table.Sorted(),
		"with more":     table.With("k", ir.Null()),
		"with less":     table.Without("k"),
		"mapped":        table.MapChildren(func(ir.Value) ir.Value { return ir.Null() }),
		"joined":        ir.Concat(ir.String("a"), secret),
		"beside a hole": ir.Concat(secret, ir.Reference("r")),
		"converted":     ir.String(table.PythonText()).Like(ir.List(table)),
		"passed on":     secret.At(ir.Span{}).Via(ir.Span{}, nil),
	} {
		for _, verb := range []string{"%v", "%+v", "%#v", "%s", "%q"} {
			for _, holder := range []any{v, &v, []ir.Value{v}, ir.Entry{Value: v}} {
				if got := fmt.Sprintf(verb, holder); strings.Contains(got, word) || !strings.Contains(got, ir.Mask) {
					t.Errorf("%s, with %s: %s", name, verb, got)
				}
			}
		}
	}
}
