package inspect

import (
	"slices"
	"sort"

	"github.com/hotc-project/hotc/ir"
)

// Joined puts the spans of one file in order, and makes one of those that meet.
func Joined(spans []ir.Span) []ir.Span {
	slices.SortFunc(spans, func(a, b ir.Span) int { return a.Start - b.Start })
	var all []ir.Span
	for _, s := range spans {
		if last := len(all) - 1; last >= 0 && s.Start <= all[last].End {
			all[last].End = max(all[last].End, s.End)
		} else {
			all = append(all, s)
		}
	}
	return all
}

// Overlapping returns those of some [Joined] spans that share text with another.
func Overlapping(joined []ir.Span, span ir.Span) []ir.Span {
	rest := joined[sort.Search(len(joined), func(i int) bool { return joined[i].End > span.Start }):]
	return rest[:sort.Search(len(rest), func(i int) bool { return rest[i].Start >= span.End })]
}
