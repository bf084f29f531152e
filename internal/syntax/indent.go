package syntax

import (
	"slices"
	"strings"

	"github.com/hotc-project/hotc/ir"
)

// An entry is where a key or a "-" stands, outside brackets.
type entry struct {
	start, column int32
	key           bool
}

// A misfit is a line whose indentation fits no open list or map.
type misfit struct {
	at         int
	inList     bool // it lies in the column of a list's "-"
	stripped   bool // see isStripped
	entries    int  // how many come before it
	diagnostic int
}

func (p *parser) noteEntry(start, column int, isKey bool) {
	p.entries = append(p.entries, entry{int32(start), int32(column), isKey})
	if isKey {
		p.leftmost = min(p.leftmost, column)
	}
}

// misfit reports the line that comes next. It is explained once the whole file is read.
func (p *parser) misfit(inList bool) {
	index, stripped := len(p.diagnostics), p.isStripped()
	if p.commit(mistake{Diagnostic: ir.Diagnostic{Span: p.character(p.pos)}, spreads: stripped}); len(p.diagnostics) > index {
		p.misfits = append(p.misfits, misfit{p.pos, inList, stripped, len(p.entries), index})
	}
}

// isStripped reports whether the first key has lost its indentation, and is the only
// entry so far that lies left of the next entry.
func (p *parser) isStripped() bool {
	if p.previous != nil || len(p.entries) == 0 || int(p.entries[0].start) != p.start || p.start == lineStart(p.text, p.start) {
		return false
	}
	return lastIndex(p.entries, func(e entry) bool { return int(e.column) < p.column() }) == 0
}

func (p *parser) explainMisfits() {
	if len(p.misfits) == 0 {
		return
	}
	step := usualStep(p.entries)
	for _, m := range p.misfits {
		p.diagnostics[m.diagnostic] = p.misindented(m, step)
	}
}

// misindented explains a misfit. Often it is an earlier line that has moved, and this
// one is merely the first to disagree, so the file's own habit decides whom to blame.
func (p *parser) misindented(m misfit, step int32) ir.Diagnostic {
	text, entries := p.file.Text(), p.entries[:m.entries]
	column := int32(indentation(text, m.at))
	parent := lastIndex(entries, func(e entry) bool { return e.column < column })
	startsLine := func(e entry) bool { return indentation(text, int(e.start)) == int(e.column) }
	isKey := func(at int) bool {
		_, ok := lineKey(p.file, skipBlanks(text, at))
		return ok
	}
	blame := func(e entry, message string) ir.Diagnostic {
		return p.moved(int(e.start), message).Also(p.keyAt(m.at), "it does not line up with this")
	}
	if m.stripped {
		return p.moved(p.start, "the first line of a template cannot be indented").
			Helpf("Heat's client strips the space before it, so the later lines no longer line up: start the top-level keys in the first column")
	}
	if item, ok := undashed(entries, column); ok && strings.HasPrefix(text[m.at:], "- ") && isKey(m.at+len("- ")) && startsLine(item) {
		return blame(item, `this line looks like the first item of a list, but has no "-"`)
	}
	d := p.moved(m.at, "the indentation of this line does not match the lines above it")
	if m.inList {
		d.Message = `this line is among the items of a list, but has no "-"`
	}
	if parent < 0 || m.inList && !isKey(m.at) {
		return d
	}
	owner, children := entries[parent], entries[parent+1:]
	regular := len(children) > 0 && children[0].column-owner.column == step && children[0].column != column
	switch {
	case regular:
	case len(children) > 0 && children[0].column == column+1 && isAlone(children):
		return blame(children[0], "this line is indented further than the entries after it")
	case belongsAt(entries[:parent], owner, column, step) && startsLine(owner):
		return blame(owner, "this line is indented less than the entries after it")
	case len(children) > 0 && children[0].column > column && isAlone(children) && column-owner.column == step:
		return blame(children[0], "this line is indented further than the entries after it")
	}
	return d.Also(p.keyAt(int(owner.start)), "the nearest entry that is further left")
}

// undashed finds the first key of a map that lies where the item of a "-" in
// that column would, with no "-" before it.
func undashed(entries []entry, column int32) (entry, bool) {
	i := lastIndex(entries, func(t entry) bool { return t.column <= column })
	if i < 0 || i == len(entries)-1 {
		return entry{}, false
	}
	first := entries[i+1]
	return first, entries[i].key && first.key && first.column == column+int32(len("- "))
}

func (b *builder) moved(at int, message string) ir.Diagnostic {
	return syntaxError(b.keyAt(at), message, "start the entries of one map or list in the same column, further right than the key that holds them")
}

func lastIndex(entries []entry, matches func(entry) bool) int {
	for i, t := range slices.Backward(entries) {
		if matches(t) {
			return i
		}
	}
	return -1
}

// usualStep returns how far the file most often indents a key under another.
func usualStep(entries []entry) int32 {
	var counts [9]int
	for i := 1; i < len(entries); i++ {
		if step := entries[i].column - entries[i-1].column; step > 1 && int(step) < len(counts) && entries[i-1].key {
			counts[step]++
		}
	}
	return max(2, int32(slices.Index(counts[:], slices.Max(counts[:]))))
}

// isAlone reports whether no other of the entries is in the first one's column.
func isAlone(entries []entry) bool {
	return !slices.ContainsFunc(entries[1:], func(t entry) bool { return t.column == entries[0].column })
}

// belongsAt reports whether an entry would fit after the earlier ones if it
// were in another column: beside one of them, or as the first under the last.
func belongsAt(earlier []entry, e entry, column, step int32) bool {
	i := lastIndex(earlier, func(t entry) bool { return t.column <= column })
	if i < 0 || !e.key {
		return false
	}
	return earlier[i].column == column || i == len(earlier)-1 && column-earlier[i].column == step
}

// keyAt returns the span of the key at an offset, or else of the rest of its line.
func (b *builder) keyAt(at int) ir.Span {
	span := b.restOfLine(at)
	if i := strings.Index(span.Text()+" ", ": "); i > 0 {
		span.End = at + i
	}
	return span
}
