package bind

import (
	"path"
	"slices"
	"strings"

	"github.com/hotc-project/hotc/internal/collect"
)

var fnmatchToPath = strings.NewReplacer(`\`, `\\`, "[!", "[^", "[^", `[\^`)

// IsPattern reports whether the name of an entry may be for other resources than the one of that name.
func IsPattern(name string) bool { return strings.ContainsAny(name, "*?[") }

// Matches reports whether the name of an entry, which may be a pattern, is for a resource.
// It follows Python's fnmatch, where a malformed pattern is plain text.
func Matches(pattern, name string) bool {
	if !IsPattern(pattern) {
		return pattern == name
	}
	matched, err := path.Match(fnmatchToPath.Replace(pattern), name)
	return matched || err != nil && pattern == name
}

// patterns finds the names of entries that are for a resource, without trying each.
type patterns struct {
	all   []string
	plain map[string][]int
	// byPiece files a pattern under the rarest of the texts that a name must hold to match it.
	byPiece map[string][]int
	lengths []int // of those texts
}

func newPatterns(all []string) patterns {
	p, uses := patterns{all: all}, map[string]int{}
	for _, pattern := range collect.Where(all, IsPattern) {
		for _, piece := range piecesOf(pattern) {
			uses[piece]++
		}
	}
	for i, pattern := range all {
		if !IsPattern(pattern) {
			collect.Put(&p.plain, pattern, append(p.plain[pattern], i))
			continue
		}
		piece := ""
		if pieces := piecesOf(pattern); len(pieces) > 0 {
			piece = slices.MinFunc(pieces, func(a, b string) int { return uses[a] - uses[b] })
		}
		collect.Put(&p.byPiece, piece, append(p.byPiece[piece], i))
		p.lengths = collect.Add(p.lengths, len(piece))
	}
	return p
}

// piecesOf returns the plain texts in a pattern, outside its first and its last bracket.
func piecesOf(pattern string) []string {
	if start := strings.IndexByte(pattern, '['); start >= 0 {
		pattern = pattern[:start] + "*" + pattern[strings.LastIndexAny(pattern, "[]")+1:]
	}
	return strings.FieldsFunc(pattern, func(r rune) bool { return r == '*' || r == '?' })
}

// matching returns their positions, in order.
func (p patterns) matching(name string) []int {
	found := slices.Clone(p.plain[name])
	for _, length := range p.lengths {
		for start := range len(name) - length + 1 {
			if found = append(found, p.byPiece[name[start:start+length]]...); length == 0 {
				break
			}
		}
	}
	slices.Sort(found)
	return slices.DeleteFunc(slices.Compact(found), func(i int) bool { return !Matches(p.all[i], name) })
}
