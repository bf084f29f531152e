package schemas

import (
	_ "embed" // the tables
	"encoding/json"
	"iter"
	"strings"
)

//go:generate ./generate.py

// A table has one row a line: a key, a tab, and JSON. See data/README.md.
type table string

var (
	//go:embed data/types.tsv
	typeTable table
	//go:embed data/aliases.tsv
	aliasTable table
	//go:embed data/constraints.tsv
	constraintTable table
	//go:embed data/type-changes.tsv
	typeChanges table
	//go:embed data/constraint-changes.tsv
	constraintChanges table
)

func (t table) rows() iter.Seq2[string, string] {
	return func(yield func(key, text string) bool) {
		for line := range strings.Lines(string(t)) {
			if key, text, _ := strings.Cut(line, "\t"); !yield(key, text) {
				return
			}
		}
	}
}

func (t table) keys() (keys []string) {
	for key := range t.rows() {
		keys = append(keys, key)
	}
	return keys
}

// find bisects a sorted table, so that it needs no index and touches few pages.
func (t table) find(key string) (text string, found bool) {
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

func decode[T any](text string) *T {
	result := new(T)
	decodeInto([]byte(text), result)
	return result
}

// decodeInto sets the fields that the text names. The text is embedded and the
// tests decode all of it, so no input can cause the panic.
func decodeInto[T any](text []byte, result *T) {
	if err := json.Unmarshal(text, result); err != nil {
		panic("schemas: damaged data: " + err.Error())
	}
}
