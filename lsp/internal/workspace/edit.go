package workspace

import (
	"strings"

	"github.com/hotc-project/hotc/ir"
)

// An edit replaces the bytes of one text from start to end by those of another
// from start to newEnd.
type edit struct {
	from, to           *ir.File
	start, end, newEnd int
}

func editBetween(from, to *ir.File) edit {
	a, b := from.Text(), to.Text()
	e := edit{from: from, to: to, end: len(a), newEnd: len(b)}
	for e.start < min(len(a), len(b)) && a[e.start] == b[e.start] {
		e.start++
	}
	for e.start < min(e.end, e.newEnd) && a[e.end-1] == b[e.newEnd-1] {
		e.end, e.newEnd = e.end-1, e.newEnd-1
	}
	return e
}

// move returns where a span of the old text is in the new one.
func (e edit) move(span ir.Span) ir.Span {
	shift := func(offset int) int {
		if offset >= e.end {
			return offset - e.end + e.newEnd
		}
		return min(offset, e.newEnd)
	}
	return ir.Span{File: e.to, Start: shift(span.Start), End: shift(span.End)}
}

// isOnLineOf reports whether the edit leaves all lines as they were, but for blank
// ones and the one at an offset of the new text.
func (e edit) isOnLineOf(offset int) bool {
	if e.start == e.end && e.start == e.newEnd {
		return true
	}
	const breaks = "\r\n"
	text := e.to.Text()
	before, after := text[min(e.start, offset):offset], text[offset:max(e.newEnd, offset)]
	return !strings.ContainsAny(e.from.Text()[e.start:e.end], breaks) &&
		!strings.ContainsAny(strings.TrimLeft(before, " \t"+breaks), breaks) &&
		!strings.ContainsAny(strings.TrimRight(after, " \t"+breaks), breaks)
}
