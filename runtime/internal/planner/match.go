package planner

import (
	"cmp"
	"slices"
	"sort"

	"github.com/hotc-project/hotc/ir"
)

// reach is how many of the old items that are left over, on each side, a new one is compared with.
const reach = 16

// matchItems returns for each item of a new list its index in the old one, or -1. Equal
// items match first. Of those that are left, each goes with the one that is most like it.
func matchItems(before, after []ir.Value) []int {
	was, taken := slices.Repeat([]int{-1}, len(after)), make([]bool, len(before))
	match := func(i, j int) { was[j], taken[i] = i, true }
	// Equal ends first, so that an item which occurs twice does not seem to move.
	for i, j := len(before)-1, len(after)-1; i >= 0 && j >= 0 && ir.Equal(before[i], after[j]); i, j = i-1, j-1 {
		match(i, j)
	}
	byContent := map[string][]int{}
	for i, item := range before {
		if !taken[i] {
			key := item.Sorted().PythonJSON()
			byContent[key] = append(byContent[key], i)
		}
	}
	var olds, news []int
	for j, item := range after {
		if was[j] >= 0 {
			continue
		}
		key := item.Sorted().PythonJSON()
		if same := byContent[key]; len(same) > 0 && item.IsKnown() {
			match(same[0], j)
			byContent[key] = same[1:]
		} else {
			news = append(news, j)
		}
	}
	for i := range before {
		if !taken[i] {
			olds = append(olds, i)
		}
	}
	for _, p := range pairings(before, after, olds, news) {
		if !taken[p.old] && was[p.now] < 0 {
			match(p.old, p.now)
		}
	}
	return was
}

// unpair takes back the matches of items that are more than one edit apart. In the cloud, a rule
// that was added and one that was deleted have nothing to do with each other.
func unpair(was []int, before, after []ir.Value) {
	stays := inOrder(was)
	for j, i := range was {
		if i < 0 || after[j].IsSecret() || ir.Equal(before[i], after[j]) {
			continue
		}
		if _, unlike := likeness(before[i], after[j]); unlike > 1 || !stays[j] {
			was[j] = -1
		}
	}
}

// A pairing is an old item that may have been edited to a new one.
type pairing struct{ old, now, unlike, apart int }

// pairings returns those among the items at these indexes, the likeliest first.
func pairings(before, after []ir.Value, olds, news []int) (all []pairing) {
	for k, j := range news {
		middle := k * len(olds) / len(news)
		for _, i := range olds[max(0, middle-reach):min(len(olds), middle+reach+1)] {
			// An item that was hidden lately is paired in any case, so that its old value is masked.
			if like, unlike := likeness(before[i], after[j]); i == j || like > 0 && like >= unlike || after[j].IsSecret() {
				all = append(all, pairing{i, j, unlike, max(i-j, j-i)})
			}
		}
	}
	slices.SortStableFunc(all, func(a, b pairing) int { return cmp.Or(cmp.Compare(a.unlike, b.unlike), cmp.Compare(a.apart, b.apart)) })
	return all
}

// likeness counts the keys under which two maps have the same value, and those under which they do not.
func likeness(a, b ir.Value) (like, unlike int) {
	for _, e := range a.Entries() {
		if !ir.Equal(e.Value, b.Get(e.Key)) {
			unlike++
		} else if !e.Value.IsNull() {
			like++
		}
	}
	for _, e := range b.Entries() {
		if _, has := a.Lookup(e.Key); !has {
			unlike++
		}
	}
	return like, unlike
}

// inOrder marks as many of the matched items as can be that have kept their order.
func inOrder(was []int) []bool {
	var ends []int // ends[n] is the last item of the best run of n+1
	previous := make([]int, len(was))
	for j, i := range was {
		if i < 0 {
			continue
		}
		n := sort.Search(len(ends), func(n int) bool { return was[ends[n]] > i })
		if previous[j] = -1; n > 0 {
			previous[j] = ends[n-1]
		}
		if n == len(ends) {
			ends = append(ends, j)
		}
		ends[n] = j
	}
	stays := make([]bool, len(was))
	if len(ends) > 0 {
		for j := ends[len(ends)-1]; j >= 0; j = previous[j] {
			stays[j] = true
		}
	}
	return stays
}
