// Package pyyaml writes YAML as Heat does, through PyYAML and libyaml with their
// defaults: block style, sorted keys, ASCII only, and lines folded past column
// 80. Go's YAML libraries differ in all of these but the first, and templates
// can read the text, or take its digest.
package pyyaml

import (
	"strings"

	"github.com/hotc-project/hotc/internal/python"
	"github.com/hotc-project/hotc/ir"
)

const (
	width      = 80
	indentStep = 2
	longestKey = 128 // beyond it a key is written after "?"
)

// Dump returns a known value as a YAML document.
func Dump(v ir.Value) string {
	var w writer
	w.node(v.Sorted(), -1, false)
	w.newLine(0)
	return w.String()
}

type writer struct {
	strings.Builder
	column int
}

func (w *writer) put(text string) {
	w.WriteString(text)
	w.column += len(text)
}

func (w *writer) newLine(indent int) {
	w.WriteByte('\n')
	w.column = 0
	w.put(strings.Repeat(" ", indent))
}

// node writes v, which belongs to a collection at the outer indent. It follows
// a key's colon, or else starts at a place that is ready for it.
func (w *writer) node(v ir.Value, outer int, afterKey bool) {
	indent := outer + indentStep
	if v.Len() == 0 {
		if afterKey {
			w.put(" ")
		}
		w.scalar(v, max(indent, indentStep), false)
		return
	}
	if outer < 0 {
		indent = 0
	} else if afterKey && v.Kind() == ir.ListKind {
		indent = outer
	}
	for i := range v.Len() {
		if i > 0 || afterKey {
			w.newLine(indent)
		}
		if v.Kind() == ir.ListKind {
			w.put("- ")
			w.node(v.Items()[i], indent, false)
		} else {
			w.entry(v.Entries()[i], indent)
		}
	}
}

func (w *writer) entry(e ir.Entry, indent int) {
	if len(e.Key) <= longestKey && !strings.ContainsFunc(e.Key, isBreak) {
		w.text(e.Key, indent+indentStep, true)
		w.put(":")
		w.node(e.Value, indent, true)
		return
	}
	w.put("? ")
	w.text(e.Key, indent+indentStep, false)
	w.newLine(indent)
	w.put(": ")
	w.node(e.Value, indent, false)
}

func (w *writer) scalar(v ir.Value, indent int, isKey bool) {
	switch v.Kind() {
	case ir.StringKind:
		w.text(v.Text(), indent, isKey)
	case ir.FloatKind:
		w.put(python.YAMLFloat(v))
	default:
		w.put(v.PythonJSON()) // null, a boolean, an integer, [] or {}
	}
}
