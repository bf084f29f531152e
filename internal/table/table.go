// Package table reads the facts that are built into hotc. A table is text with one row
// a line: a key, a tab, and JSON. Nothing is decoded until a row is asked for.
package table

import (
	"iter"
	"strings"
)

// A Table is the text of one.
type Table string

// Rows yields each key with its JSON.
func (t Table) Rows() iter.Seq2[string, string] {
	return func(yield func(key, text string) bool) {
		for line := range strings.Lines(string(t)) {
			if key, text, _ := strings.Cut(line, "\t"); !yield(key, text) {
				return
			}
		}
	}
}

// Keys returns the keys in their order.
func (t Table) Keys() (keys []string) {
	for key := range t.Rows() {
		keys = append(keys, key)
	}
	return keys
}

// Find bisects a table that is sorted by key, so that it needs no index and touches few pages.
func (t Table) Find(key string) (text string, found bool) {
	for rest := string(t); rest != ""; {
		start := strings.LastIndexByte(rest[:len(rest)/2], '\n') + 1
		line, after, _ := strings.Cut(rest[start:], "\n")
		switch name, text, _ := strings.Cut(line, "\t"); {
		case key < name:
			rest = rest[:start]
		case key > name:
			rest = after
		default:
			return text, true
		}
	}
	return "", false
}
