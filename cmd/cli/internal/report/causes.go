package report

import (
	"fmt"
	"slices"

	"github.com/hotc-project/hotc/ir"
)

// ByCause returns the findings with those of one cause made into one, which counts
// the others and has up to most of them as related places.
func (f Findings) ByCause(most int) Findings {
	type key struct {
		rule     string
		severity ir.Severity
		cause    ir.Cause
	}
	first, others := map[key]int{}, map[int][]ir.Diagnostic{}
	list := slices.Grow([]ir.Diagnostic(nil), len(f.List))
	for _, d := range f.List {
		k := key{d.Rule, d.Severity, d.Cause}
		if d.Cause.Text == "" {
			list = append(list, d)
		} else if i, met := first[k]; met {
			others[i] = append(others[i], d)
		} else {
			first[k], list = len(list), append(list, d)
		}
	}
	for i, more := range others {
		d := &list[i]
		d.Message += fmt.Sprintf("; and %d more %s", len(more), d.Cause.Text)
		d.Related = slices.Clip(d.Related)
		for _, other := range more[:min(len(more), most)] {
			d.Related = append(d.Related, ir.Related{Span: other.Span, Message: "also: " + other.Message})
		}
	}
	f.List = list
	return f
}
