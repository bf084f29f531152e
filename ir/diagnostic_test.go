package ir_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/hotc-project/hotc/ir"
)

func TestNearest(t *testing.T) {
	for _, c := range []struct {
		name, candidates, best string
		certain                bool
	}{
		{"flavour", "image flavor", "flavor", true},
		{"imgae", "image name", "image", true},
		{"IMAGE", "images image", "image", true},
		{"сервер", "сервис серверы", "серверы", true},
		{"netwrk", "network network", "network", true},
		{"scurity_grups", "security_groups", "security_groups", false},
		{"port3", "port2 port1", "port1", false},
		{"nat", "net", "net", false},
		{"a", "b", "", false},
		{"image", "image", "", false},
		{"volume", "network subnet", "", false},
		{strings.Repeat("a", 200), strings.Repeat("a", 201), "", false},
	} {
		candidates := strings.Fields(c.candidates)
		for range 2 { // their order does not count
			if best, certain := ir.Nearest(c.name, candidates); best != c.best || certain != c.certain {
				t.Errorf("%s among %v: got %q, %v", c.name, candidates, best, certain)
			}
			slices.Reverse(candidates)
		}
	}
}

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
