package sarif

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/hotc-project/hotc/analyzer"
	"github.com/hotc-project/hotc/cmd/cli/internal/report"
	"github.com/hotc-project/hotc/ir"
)

var here = ir.NewFile("/p/a.yaml", "a: 1").Line(1)

func written(t *testing.T, findings ...ir.Diagnostic) run {
	t.Helper()
	var text bytes.Buffer
	if err := Write(&text, report.Findings{List: findings, Dir: "/p"}, "v1"); err != nil {
		t.Fatal(err)
	}
	var read log
	if err := json.Unmarshal(text.Bytes(), &read); err != nil {
		t.Fatal(err)
	}
	return read.Runs[0]
}

func TestUsersTextIsNoMarkup(t *testing.T) {
	outside := ir.NewFile("/q/b c.yaml", "b").Line(1)
	r := written(t, ir.Errorf("cycle", here, "{0} [a](1)").Also(outside, "x[0]").Helpf("write {}")).Results[0]
	if want := "{{0}} \\[a\\](1)\n[x\\[0\\]](1)\nhelp: write {{}}"; r.Message.Text != want {
		t.Errorf("got %q, want %q", r.Message.Text, want)
	}
	if got := r.Related[0]; got.ID != 1 || got.Physical.Artifact != (artifact{URI: "file:///q/b%20c.yaml"}) {
		t.Errorf("got %+v", got)
	}
}

func TestEveryRuleHasWhatGitHubRequires(t *testing.T) {
	rules := []rule{describe("a-policy")}
	for _, r := range analyzer.Rules() {
		rules = append(rules, describe(r.Name))
	}
	for _, r := range rules {
		if n := utf8.RuneCountInString(r.Description.Text); r.Summary.Text == "" || r.Help.Text == "" || n == 0 || n > maxDescription {
			t.Errorf("got %+v", r)
		}
	}
}

func TestLimits(t *testing.T) {
	worst := ir.Errorf("cycle", here, "the last and worst")
	for range 2 * maxLocations {
		worst = worst.Also(here, "and here")
	}
	r := written(t, append(slices.Repeat([]ir.Diagnostic{ir.Warningf("cycle", here, "m")}, maxResults), worst)...)
	if first := r.Results[0]; len(r.Results) != maxResults || first.Level != "error" || len(first.Locations)+len(first.Related) != maxLocations {
		t.Errorf("got %d results, the first of level %s with %d related places", len(r.Results), first.Level, len(first.Related))
	}
	if note := r.Invocations[0].Notifications[0].Message.Text; !strings.Contains(note, "of 25001 findings") {
		t.Errorf("got the note %q", note)
	}
}

func TestFingerprints(t *testing.T) {
	before := written(t, ir.Errorf("cycle", here, "one"), ir.Errorf("cycle", here, "two")).Results
	after := written(t, ir.Errorf("cycle", ir.NewFile("/p/a.yaml", "\na: 1").Line(2), "reworded")).Results
	first, second, later := before[0].Fingerprints[fingerprintName], before[1].Fingerprints[fingerprintName], after[0].Fingerprints[fingerprintName]
	if first == second || first != later {
		t.Errorf("got %s and %s, and later %s", first, second, later)
	}
}
