package bind

import (
	"slices"
	"testing"
)

func TestIndexedPatternsMatchAsEachDoesAlone(t *testing.T) {
	all := []string{"web", "*", "w*", "*b", "w?b", "*e*", "[vw]eb", "w[!a]b*", "we[", "w]*", "[]]eb", `w\b`, "db*1", "web", "??", ""}
	index := newPatterns(all)
	for _, name := range append([]string{"veb", "wab", "web1", "db-1", "]eb", "w]x"}, all...) {
		var want []int
		for i, pattern := range all {
			if Matches(pattern, name) {
				want = append(want, i)
			}
		}
		if got := index.matching(name); !slices.Equal(got, want) {
			t.Errorf("%q matches %v, want %v", name, got, want)
		}
	}
}
