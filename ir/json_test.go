package ir_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/hotc-project/hotc/ir"
)

func TestParseJSON(t *testing.T) {
	for text, want := range map[string]string{
		` {"b": 1, "a": 2, "b": 3} `:          `{"b": 3, "a": 2}`,
		"[1,\t1.0,\r\n1E2, -0, 1e999]":        `[1, 1.0, 100.0, 0, Infinity]`,
		`123456789012345678901234567890`:      `123456789012345678901234567890`,
		`"\ud83d\ude00\/"`:                    `"\ud83d\ude00/"`,
		`NaN`:                                 `NaN`,
		`[Infinity,-Infinity,0,{"NaN":NaN}]`:  `[Infinity, -Infinity, 0, {"NaN": NaN}]`,
		`["\"NaN", "\\", NaN, "Infinity", 0]`: `["\"NaN", "\\", NaN, "Infinity", 0]`,
	} {
		if got := data(t, text).PythonJSON(); got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}

func TestParseJSONRefuses(t *testing.T) {
	for _, text := range []string{
		``, `swordfish`, `{"swordfish"}`, `[1,]`, `1 2`, `'a'`, `01`, "\"a\nb\"",
		`nan`, `-NaN`, `+Infinity`, `NaN.5`, `NaNe1`, `1NaN`, `NaNNaN`, `{NaN: 1}`,
		strings.Repeat("9", 4301), strings.Repeat("[", 20_000) + strings.Repeat("]", 20_000),
	} {
		if v, err := ir.ParseJSON(text); err == nil || strings.Contains(err.Error(), "swordfish") {
			t.Errorf("%.20s: got %s, %v", text, v, err)
		}
	}
}

func TestJSONRoundTrip(t *testing.T) {
	const text = `{"z":[1,1.0,true,null,1e+22,18446744073709551616],"é":"日\n\u0001","a":{}}`
	var v ir.Value
	if err := json.Unmarshal([]byte(text), &v); err != nil {
		t.Fatal(err)
	}
	if got, err := json.Marshal(v); string(got) != text {
		t.Errorf("got %s, %v", got, err)
	}
	if got, err := json.Marshal(data(t, `[NaN, -Infinity]`)); string(got) != `["NaN","-Infinity"]` {
		t.Errorf("got %s, %v", got, err)
	}
	if got, err := json.Marshal(ir.List(ir.Reference("r"))); err == nil {
		t.Errorf("a hole was written as %s", got)
	}
}

func TestSorted(t *testing.T) {
	const want = `{"B": 1, "a": [{"x": 1, "y": 2}], "\u00e9": 0}`
	if got := data(t, `{"é": 0, "a": [{"y": 2, "x": 1}], "B": 1}`).Sorted().PythonJSON(); got != want {
		t.Errorf("got %s", got)
	}
}

func FuzzParseJSON(f *testing.F) {
	for _, seed := range []string{`{"a": [1, -2.5e3, null], "a": "\ud83d"}`, `[NaN, "\"NaN", -Infinity]`, `99999999999999999999`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		v, err := ir.ParseJSON(text)
		if err != nil {
			if json.Valid([]byte(text)) && len(text) <= 4300 {
				t.Fatalf("valid JSON is refused: %v", err)
			}
			return
		}
		if again := data(t, v.PythonJSON()); again.PythonText() != v.PythonText() {
			t.Errorf("%s came back as %s", v, again)
		}
		if written, err := v.MarshalJSON(); err != nil || !json.Valid(written) {
			t.Errorf("wrote %s, %v", written, err)
		}
	})
}
