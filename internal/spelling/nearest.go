// Package spelling finds the name that a mistyped one was meant to be.
package spelling

import (
	"math/bits"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// maxSuggestedLength keeps the quadratic comparison off text that is no name.
const maxSuggestedLength = 128

// Nearest returns the candidate that name is most likely a misspelling of, or
// "". It is certain when that one alone differs by case or by a single slip.
func Nearest(name string, candidates []string) (best string, certain bool) {
	if len(name) > maxSuggestedLength {
		return "", false
	}
	typed := []rune(strings.ToLower(name))
	letters := lettersOf(name)
	least, ties := min(3, (len(typed)+1)/3)+1, 0
	for _, candidate := range candidates {
		if longer := utf8.RuneCountInString(candidate) - len(typed); candidate == name || max(longer, -longer) > least {
			continue
		}
		// An edit adds one letter at most and removes one at most.
		if other := lettersOf(candidate); max(bits.OnesCount64(letters&^other), bits.OnesCount64(other&^letters)) > least {
			continue
		}
		switch d := editDistance(typed, []rune(strings.ToLower(candidate)), least); {
		case d < least:
			best, least, ties = candidate, d, 0
		case d == least && best != "" && candidate != best:
			best, ties = min(best, candidate), ties+1
		}
	}
	return best, best != "" && least <= 1 && ties == 0 && len(typed) > 3
}

// lettersOf returns a rough set of the letters in s, without their case.
func lettersOf(s string) (set uint64) {
	for _, r := range s {
		set |= 1 << (unicode.ToLower(r) % 64)
	}
	return set
}

// editDistance counts insertions, deletions, replacements and swaps of neighbours.
// It stops counting once they are more than limit.
func editDistance(a, b []rune, limit int) int {
	size := len(b) + 1
	rows := append(make([]int, 0, 128), make([]int, 3*size)...) // a fixed size keeps most off the heap
	older, last, row := rows[:size], rows[size:2*size], rows[2*size:]
	for j := range row {
		row[j] = j
	}
	for i := range a {
		older, last, row = last, row, older
		row[0] = i + 1
		for j := range b {
			cost := 1
			if a[i] == b[j] {
				cost = 0
			}
			row[j+1] = min(last[j+1]+1, row[j]+1, last[j]+cost)
			if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				row[j+1] = min(row[j+1], older[j-1]+1)
			}
		}
		if slices.Min(row) > limit {
			return limit + 1
		}
	}
	return row[len(b)]
}
