package syntax

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hotc-project/hotc/internal/python"
)

// linesUpTo lays out the comments and blank lines before a token, and puts that in a column.
func (f *formatter) linesUpTo(next, column int) {
	line := lineStart(f.text, next)
	f.gap(line, level{was: next - line, is: column})
	f.indent(next, column)
}

// lastLines ends the file with one line break, unless the last scalar would take that in.
func (f *formatter) lastLines() {
	header := f.header(f.previous)
	takesBreak := header != "" && !strings.Contains(header, "-") && !f.strip && lineEnd(f.text, f.pos) == len(f.text)
	if f.gap(len(f.text), level{}); f.column > 0 && !takesBreak {
		f.replace(f.pos, cmp.Or(f.text[f.file.Line(1).End:f.file.Line(2).Start], "\n"))
	}
}

// gap lays out what lies between the previous token and the line of the next.
func (f *formatter) gap(end int, next level) {
	text := f.text[:end]
	aligned := level{was: -1} // a comment at the end of a line, which those below may continue
	if f.previous.end > 0 {
		if at := f.commentAt(); at >= 0 {
			f.replace(at, cmp.Or(text[f.pos:at], " "))
			aligned = level{was: f.oldColumn, is: f.column}
			f.keep(restOfLine(text, at))
		}
		f.endLine()
	}
	lastText := end
	if end == len(f.text) {
		lastText = f.pos + len(strings.TrimRightFunc(text[f.pos:], python.IsSpace))
	}
	areText := strings.Contains(f.header(f.previous), "+") // the blank lines after "|+"
	for allowsBlank := f.previous.end > 0; f.pos < end; {
		switch at := f.commentAt(); {
		case at >= 0:
			f.indent(at, f.commentColumn(at-f.pos, aligned, next))
			f.keep(restOfLine(text, at))
			f.endLine()
			allowsBlank, areText = true, false
		case areText || allowsBlank && f.pos < lastText:
			f.endLine()
			allowsBlank, aligned = false, level{was: -1}
		default:
			f.replace(nextLine(text, f.pos), "")
		}
	}
}

// commentAt returns the offset of the comment in the rest of a line with no token, or -1.
func (f *formatter) commentAt() int {
	if at := strings.IndexByte(f.text[f.pos:lineEnd(f.text, f.pos)], '#'); at >= 0 {
		return f.pos + at
	}
	return -1
}

func (f *formatter) endLine() {
	f.replace(lineEnd(f.text, f.pos), "")
	f.keep(nextLine(f.text, f.pos))
}

// commentColumn keeps a comment on a line of its own with whatever it was aligned with.
func (f *formatter) commentColumn(was int, aligned, next level) int {
	around := f.levels
	if deeper := slices.IndexFunc(around, func(l level) bool { return l.was > was }); deeper >= 0 {
		around = around[:deeper]
	}
	column := below(around)
	switch {
	case was == aligned.was:
		column = aligned.is
	case len(f.brackets) > 0 && was > 0:
		column = f.brackets[len(f.brackets)-1].inner
	case was == next.was && len(f.brackets) == 0:
		column = next.is
	case was == 0: // as a line that is commented out often is
		column = 0
	case len(around) > 0 && around[len(around)-1].was == was:
		column -= levelWidth
	}
	if f.previous.isLiteral() { // which would take in a comment that lies further right than its key
		return min(column, max(below(f.levels)-levelWidth, 0))
	}
	return column
}
