package baseline

import (
	"testing"

	"github.com/hotc-project/hotc/cmd/cli/internal/report"
	"github.com/hotc-project/hotc/ir"
)

// A file of version 1, as users have committed it.
const stored = `{"version": 1, "findings": [
  {"file":"a.yaml","path":"a.b","rule":"old-error","digest":"2d711642","severity":"error","count":1},
  {"file":"a.yaml","path":"a.b","rule":"old-warning","digest":"2d711642","severity":"warning","count":1}
]}`

func TestSplit(t *testing.T) {
	b, err := Read("/p", []byte(stored))
	if err != nil {
		t.Fatal(err)
	}
	at := ir.Span{File: ir.NewFile("/p/a.yaml", "a: {b: x}"), Start: 7, End: 8}
	for name, c := range map[string]struct {
		findings []ir.Diagnostic
		fresh    int
	}{
		"reworded":                 {[]ir.Diagnostic{ir.Errorf("old-error", at, "in any words")}, 0},
		"milder":                   {[]ir.Diagnostic{ir.Warningf("old-error", at, "m")}, 0},
		"worse":                    {[]ir.Diagnostic{ir.Errorf("old-warning", at, "m")}, 1},
		"another rule":             {[]ir.Diagnostic{ir.Errorf("new", at, "m")}, 1},
		"a warning joins an error": {[]ir.Diagnostic{ir.Warningf("old-error", at, "a"), ir.Errorf("old-error", at, "b")}, 1},
	} {
		fresh, known := b.Split(report.Findings{List: c.findings})
		if len(fresh) != c.fresh || len(fresh)+len(known) != len(c.findings) || len(known) > 0 && ir.HasErrors(fresh) {
			t.Errorf("%s: got %v as new", name, fresh)
		}
	}
}
