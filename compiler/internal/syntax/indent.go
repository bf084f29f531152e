package syntax

import (
	"slices"
	"strings"

	"github.com/hotc-project/hotc/ir"
)

// misindented explains a line, starting at offset at, whose indentation fits no
// open list or map. Often it is an earlier line that has moved, and this one is
// merely the first to disagree, so the file's own habit decides whom to blame.
func (x explainer) misindented(at int) mistake {
	column := int32(indentation(x.text, at))
	entries := x.entries(at)
	parent := lastIndex(entries, func(t token) bool { return t.column < column })
	step := usualStep(x.entries(len(x.text)))
	blame := func(t token, message string) mistake {
		m := x.moved(int(t.start), message)
		m.Diagnostic = m.Also(x.keyAt(at), "it does not line up with this")
		return m
	}
	if x.start > lineStart(x.text, x.start) && parent == 0 && x.start == int(entries[0].start) {
		m := x.moved(x.start, "the first line of a template cannot be indented")
		m.Help, m.spreads = "Heat's client strips the space before it, so the later lines no longer line up: start the top-level keys in the first column", true
		return m
	}
	if item, ok := undashed(entries, column); ok && strings.HasPrefix(x.text[at:], "- ") && x.startsLine(int(item.start)) {
		return blame(item, `this line looks like the first item of a list, but has no "-"`)
	}
	if parent < 0 {
		return x.moved(at, x.misfit(at))
	}
	owner, children := entries[parent], entries[parent+1:]
	regular := len(children) > 0 && children[0].column-owner.column == step && children[0].column != column
	switch {
	case regular:
	case len(children) > 0 && children[0].column == column+1 && isAlone(children):
		return blame(children[0], "this line is indented further than the entries after it")
	case belongsAt(entries[:parent], owner, column, step) && x.startsLine(int(owner.start)):
		return blame(owner, "this line is indented less than the entries after it")
	case len(children) > 0 && children[0].column > column && isAlone(children) && column-owner.column == step:
		return blame(children[0], "this line is indented further than the entries after it")
	}
	m := x.moved(at, x.misfit(at))
	m.Diagnostic = m.Also(x.keyAt(int(owner.start)), "the nearest entry that is further left")
	return m
}

// undashed finds the first key of a map that lies where the item of a "-" in
// that column would, with no "-" before it.
func undashed(entries []token, column int32) (token, bool) {
	i := lastIndex(entries, func(t token) bool { return t.column <= column })
	if i < 0 || i == len(entries)-1 {
		return token{}, false
	}
	first := entries[i+1]
	return first, entries[i].key && first.key && first.column == column+int32(len("- "))
}

func (x explainer) misfit(at int) string {
	if x.says("'-' indicator") && int(x.before(x.context+1).column) == indentation(x.text, at) {
		return `this line is among the items of a list, but has no "-"`
	}
	return "the indentation of this line does not match the lines above it"
}

func (x explainer) moved(at int, message string) mistake {
	m := x.mistake(x.keyAt(at), message, "start the entries of one map or list in the same column, further right than the key that holds them")
	m.wholeEntry = true
	return m
}

// entries returns the keys and dashes outside brackets that start before end.
func (x explainer) entries(end int) []token {
	var entries []token
	for _, t := range x.tokens {
		if (t.key || t.kind == dashToken) && !t.flow && int(t.start) < end {
			entries = append(entries, t)
		}
	}
	return entries
}

func lastIndex(tokens []token, matches func(token) bool) int {
	for i, t := range slices.Backward(tokens) {
		if matches(t) {
			return i
		}
	}
	return -1
}

// usualStep returns how far the file most often indents a key under another.
func usualStep(entries []token) int32 {
	var counts [9]int
	for i := 1; i < len(entries); i++ {
		if step := entries[i].column - entries[i-1].column; step > 1 && int(step) < len(counts) && entries[i-1].key {
			counts[step]++
		}
	}
	return max(2, int32(slices.Index(counts[:], slices.Max(counts[:]))))
}

// isAlone reports whether no other of the entries is in the first one's column.
func isAlone(entries []token) bool {
	return !slices.ContainsFunc(entries[1:], func(t token) bool { return t.column == entries[0].column })
}

// belongsAt reports whether an entry would fit after the earlier ones if it
// were in another column: beside one of them, or as the first under the last.
func belongsAt(earlier []token, entry token, column, step int32) bool {
	i := lastIndex(earlier, func(t token) bool { return t.column <= column })
	if i < 0 || !entry.key {
		return false
	}
	return earlier[i].column == column || i == len(earlier)-1 && column-earlier[i].column == step
}

// keyAt returns the span of the key at an offset, or else of the rest of its line.
func (x explainer) keyAt(at int) ir.Span {
	span := x.b.restOfLine(at)
	if i := strings.Index(span.Text()+" ", ": "); i > 0 {
		span.End = at + i
	}
	return span
}
