package yaql

import (
	"bufio"
	"bytes"
	"flag"
	"os"
	"testing"

	"github.com/hotc-project/hotc/ir"
)

var casesFile = flag.String("cases", "testdata/cases.jsonl", "expressions with Heat's answers")

// heatItems is Heat's default for limit_iterators, with which the answers were taken.
const heatItems = 200

// readCases returns the data, which is the first line, and the cases. Each has an
// expression, perhaps data of its own, and a result or the stage at which Heat fails.
func readCases(t testing.TB) (data ir.Value, cases []ir.Value) {
	t.Helper()
	content, err := os.ReadFile(*casesFile)
	if err != nil {
		t.Fatal(err)
	}
	for lines := bufio.NewScanner(bytes.NewReader(content)); lines.Scan(); {
		c, err := ir.ParseJSON(lines.Text())
		if err != nil {
			t.Fatal(err)
		}
		cases = append(cases, c)
	}
	return cases[0].Get("data"), cases[1:]
}

func TestAgreesWithHeat(t *testing.T) {
	common, cases := readCases(t)
	for _, c := range cases {
		source := c.Get("expression").Text()
		data, own := c.Lookup("data")
		if !own {
			data = common
		}
		got, want := "a syntax error", c.Get("result").PythonJSON()
		if stage, fails := c.Lookup("fails"); fails {
			want = map[string]string{"parse": "a syntax error", "run": "an error"}[stage.Text()]
		}
		e, err := Parse(source)
		if err == nil {
			var result ir.Value
			if result, err = e.Evaluate(data, Options{MaxItems: heatItems, Live: true}); err == nil {
				got = result.PythonJSON()
			} else {
				got = "an error"
			}
		}
		if got != want {
			t.Errorf("%s\n\tgives %s (%v), want %s", source, got, err, want)
		}
		if err != nil && (err.Start < 0 || err.End < err.Start || err.End > len(source)) {
			t.Errorf("%s: the error is at %d to %d", source, err.Start, err.End)
		}
	}
}
