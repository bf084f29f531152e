package parameter

import (
	"iter"
	"slices"
	"strings"
	"sync/atomic"
	"unicode"

	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/spelling"
)

// maxCompared bounds the search for slips, which compares every pair of names.
const maxCompared = 500_000

// spellings finds the name that another is a wrong spelling of.
type spellings struct {
	*nameIndex
	compared int
}

type nameIndex struct {
	numbers  map[string]int // of the names, from 0
	byLength map[int][]casedName
	byStems  map[string][]string
}

type casedName struct{ name, lower string }

// lastIndex is kept for an editor, whose checks mostly have the names of the one before.
var lastIndex atomic.Pointer[nameIndex]

func newSpellings(names iter.Seq[string]) *spellings {
	x := lastIndex.Load()
	if x == nil || !x.isOf(names) {
		x = newNameIndex(names)
		lastIndex.Store(x)
	}
	return &spellings{nameIndex: x}
}

// isOf reports whether it has just these names, which may come more than once.
func (x *nameIndex) isOf(names iter.Seq[string]) bool {
	met := make([]bool, len(x.numbers))
	for name := range names {
		number, has := x.numbers[name]
		if !has {
			return false
		}
		met[number] = true
	}
	return !slices.Contains(met, false)
}

func newNameIndex(names iter.Seq[string]) *nameIndex {
	x := &nameIndex{numbers: map[string]int{}, byLength: map[int][]casedName{}, byStems: map[string][]string{}}
	for number, name := range slices.Compact(slices.Sorted(names)) {
		x.numbers[name] = number
		x.byLength[len(name)] = append(x.byLength[len(name)], casedName{name, strings.ToLower(name)})
		key := stems(name)
		x.byStems[key] = append(x.byStems[key], name)
	}
	return x
}

// meant returns the name that is one slip away, or that has the same words in
// another style or shortened. A numbered sibling, such as NodeCount2, is neither.
func (s *spellings) meant(name string) string {
	if s.compared > maxCompared || endsInDigit(name) {
		return ""
	}
	if best, _ := spelling.Nearest(name, s.near(name)); best != "" && !endsInDigit(best) && spelling.IsSlip(name, best) {
		return best
	}
	alike := s.byStems[stems(name)]
	s.compared += len(alike)
	shortened := func(a, b string) bool { return strings.HasPrefix(a, b) || strings.HasPrefix(b, a) }
	return collect.First(alike, func(other string) bool {
		return !endsInDigit(other) && slices.EqualFunc(words(name), words(other), shortened)
	})
}

// near returns the names that may be one slip away.
func (s *spellings) near(name string) (names []string) {
	head, tail := spelling.Halves(name)
	for length := len(name) - 1; length <= len(name)+1; length++ {
		s.compared += len(s.byLength[length])
		for _, other := range s.byLength[length] {
			if strings.HasPrefix(other.lower, head) || strings.HasSuffix(other.lower, tail) {
				names = append(names, other.name)
			}
		}
	}
	return names
}

func endsInDigit(name string) bool { return strings.TrimRight(name, "0123456789") != name }

// stems returns the start of each word of a name.
func stems(name string) string {
	const length = 3
	var all strings.Builder
	all.Grow(len(name))
	for _, word := range words(name) {
		all.WriteString(word[:min(length, len(word))])
		all.WriteByte(' ')
	}
	return all.String()
}

// words splits a name in snake_case, kebab-case or CamelCase, in lower case.
func words(name string) []string {
	var spaced strings.Builder
	spaced.Grow(2 * len(name))
	previous := ' '
	for _, r := range name {
		if unicode.IsUpper(r) && unicode.IsLower(previous) {
			spaced.WriteByte('_')
		}
		spaced.WriteRune(unicode.ToLower(r))
		previous = r
	}
	return strings.FieldsFunc(spaced.String(), func(r rune) bool { return r == '_' || r == '-' })
}
