// Package table reads the facts that are built into hotc. A table is text with one row
// a line: a key, a tab, and JSON. Nothing is decoded until a row is asked for.
package table

import (
	"iter"
	"strings"

	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/ir"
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

// Decode reads the JSON of a row. It makes a value, since filling structs by reflection would take a third
// of a small check. The text is built in and the tests decode all of it, so no input can cause the panic.
func Decode(text string) ir.Value {
	v, err := ir.ParseJSON(text)
	if err != nil {
		panic("a built-in table is damaged: " + err.Error())
	}
	return v
}

// Get returns the decoded row of a sorted table, or null.
func (t Table) Get(key string) ir.Value {
	if text, found := t.Find(key); found {
		return Decode(text)
	}
	return ir.Null()
}

// Texts returns the strings of a list in a row, or nil if there are none.
func Texts(list ir.Value) []string { return collect.Map(list.Items(), ir.Value.Text) }
