package heat

import (
	"slices"
	"strings"
	"testing"

	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime"
)

func TestWhatHappensOnce(t *testing.T) {
	const nested = "resources: {a: {type: " + random + "}, n: {type: n.yaml}}\n-- n.yaml --\nresources: {r: {type: " + random + "}}"
	stack := func(note, status string) held {
		return held{note: note, resources: []made{
			{address: "a", kind: random, properties: "{}"}, {address: "n", kind: "n.yaml", template: "{}"},
			{address: "n/r", kind: random, properties: "{}", status: status, reason: markedOnRequest},
		}}
	}
	line := ir.NewFile("hotc.yaml", "entry").Line(1)
	moves := func(from, to ir.Address) runtime.ApplyRequest {
		return runtime.ApplyRequest{Moves: []runtime.Move{{From: from, To: to, Span: line}}}
	}
	imports := func(id string) runtime.ApplyRequest {
		return runtime.ApplyRequest{Imports: []runtime.Import{{Address: "a", ID: id, Span: line}}}
	}
	replace := runtime.ApplyRequest{Replace: []ir.Address{"n/*"}}
	const marks, heals, noted = `"mark_unhealthy": true`, `"mark_unhealthy": false`, `"replace": ["n/*"],`
	for name, c := range map[string]struct {
		held
		runtime.ApplyRequest
		text, changes, refusal string
		sent                   []string // a piece of each request
	}{
		"a nested resource is marked":   {stack("", ""), replace, nested, "replace n/r", "", []string{marks, `"replace": ["n/*"]`}},
		"once":                          {stack(noted, ""), replace, nested, "", "", []string{`"replace": ["n/*"]`}},
		"unless that failed":            {stack(noted, "CHECK_FAILED"), replace, nested, "replace n/r", "", []string{marks, "PUT"}},
		"the mark does not outlast it":  {stack("", "CHECK_FAILED"), runtime.ApplyRequest{}, nested, "", "", []string{marks, heals, "PUT"}},
		"an import is refused":          {stack("", ""), imports("other"), nested, "", "import", nil},
		"unless it has the object":      {stack("", ""), imports("a-id"), nested, "", "", []string{`"imports": [["a", "a-id"]]`}},
		"a move is refused":             {stack("", ""), moves("a", "b"), strings.Replace(nested, "{a:", "{b:", 1), "", "move", nil},
		"but not one that is past":      {stack("", ""), moves("old", "a"), nested, "", "", []string{`"moves": [["old", "a"]]`}},
		"nor one that it was made with": {stack(`"moves": [["a", "n/r"]],`, ""), moves("a", "n/r"), nested, "", "", []string{"PUT"}},
	} {
		t.Run(name, func(t *testing.T) {
			s, b := c.serve(t)
			sent, r := accept(s), request(t, c.text)
			r.Moves, r.Imports, r.Replace = c.Moves, c.Imports, c.Replace
			preview, err := b.Preview(s.Context(), r)
			if summary(preview) != c.changes || (err != nil) != (c.refusal != "") || c.refusal != "" && !strings.Contains(finding(preview, c.refusal), "Heat cannot") {
				t.Errorf("the preview is %q (%v: %v)", summary(preview), err, preview.Diagnostics)
			}
			if _, err := b.Apply(s.Context(), r); !slices.EqualFunc(sent(), c.sent, strings.Contains) {
				t.Errorf("the apply gave %v after %q, want %q", err, sent(), c.sent)
			}
		})
	}
}
