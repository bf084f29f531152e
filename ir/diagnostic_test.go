package ir_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/hotc-project/hotc/ir"
)

func TestSuggestEditsOnlyTheNameItself(t *testing.T) {
	for text, want := range map[string]string{`imgae`: `image`, `"imgae"`: `"image"`, `{get_param: imgae}`: ``} {
		d := ir.Errorf("rule", ir.NewFile("f", text).Line(1), "unknown").Suggest("imgae", []string{"image"})
		got := ""
		for _, edit := range d.Edits {
			got += edit.Text
		}
		if got != want || d.Help != `did you mean "image"?` {
			t.Errorf("%s: got %q, %s", text, got, d.Help)
		}
	}
}

func TestMerge(t *testing.T) {
	a, b := ir.NewFile("a", "1\n2"), ir.NewFile("b", "1")
	first := []ir.Diagnostic{ir.Errorf("r", b.Line(1), "m"), ir.Warningf("r", a.Line(2), "m"), ir.Warningf("r", a.Line(2), "other")}
	second := []ir.Diagnostic{ir.Errorf("r", a.Line(2), "m"), ir.Warningf("s", a.Line(1), "m"), ir.Errorf("r", ir.Span{}, "m"), first[0]}
	third := []ir.Diagnostic{ir.Warningf("r", ir.Span{}, "other"), ir.Warningf("s", a.Line(1), "other")}
	var got []string
	for _, d := range ir.Merge(first, second, third) {
		got = append(got, fmt.Sprint(d.Span, " ", d.Severity, " ", d.Message))
	}
	want := []string{"- error m", "- warning other", "a:1:1 warning m", "a:1:1 warning other", "a:2:1 error m", "b:1:1 error m"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
	if first[0].Span.File != b {
		t.Error("Merge changed its input")
	}
}
