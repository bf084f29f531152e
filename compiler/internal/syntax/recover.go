package syntax

import (
	"slices"
	"strings"

	"github.com/hotc-project/hotc/ir"
)

const (
	// maxRepairs and repairBudget, in bytes read again, bound the work on a
	// broken file. After them the text is cut at the error, up to maxCuts times.
	maxRepairs   = 12
	repairBudget = 4 << 20
	maxCuts      = 3
)

// readYAML parses text from start on. After a syntax error it overwrites the
// offending entry with spaces, so that offsets hold, and tries again.
func (b *builder) readYAML(text string, start int) *ir.Expr {
	repairs := min(maxRepairs, repairBudget/(len(text)+1))
	var previous *mistake
	for attempt := 0; attempt <= repairs+maxCuts; attempt++ {
		l := newLexer(text, start).run()
		if b.overLimit(l) {
			return nil
		}
		node, failed := l.parse()
		if failed == nil {
			if l.second > 0 && previous == nil {
				b.report(syntaxError(b.restOfLine(l.second), "a second YAML document starts here, but Heat reads only one",
					`remove the "---" or "..." line, or move what follows it to another file`))
			}
			if node == nil {
				return nil
			}
			b.tokens, b.end = l.tokens, start
			return b.node(node, asValue)
		}
		m := explainer{b, l, *failed}.explain()
		if m.Rule == ruleLimit {
			b.refuse(m.Diagnostic)
			return nil
		}
		if previous == nil || independent(l, *previous, m) {
			b.report(m.Diagnostic)
		}
		if b.holes == nil {
			b.holes = map[int]int{}
		}
		if attempt < repairs {
			text = b.repair(l, m, previous)
		} else {
			text = text[:max(start, lineStart(text, m.Span.Start))]
		}
		m.spreads = m.spreads || previous != nil && previous.spreads
		previous = &m
	}
	return nil
}

// independent reports whether next is surely no echo of the mistake before it:
// a key further left than both lies between them.
func independent(l *lexer, before, next mistake) bool {
	if before.spreads {
		return false
	}
	// The earlier line may itself be indented one too far.
	margin := max(1, min(before.indent-1, next.indent))
	return slices.ContainsFunc(l.tokens, func(t token) bool {
		return t.key && !t.flow && int(t.column) < margin && int(t.start) > before.Span.End && int(t.end) < next.Span.Start
	})
}

// repair returns the text without the entry that has the mistake, or without
// just its value, which then becomes a BadExpr.
func (b *builder) repair(l *lexer, m mistake, previous *mistake) string {
	text := l.text
	at := min(m.Span.Start, len(text))
	start := max(l.start, lineStart(text, at))
	value, column := valueStart(l, start, at)
	if _, tried := b.holes[value]; tried || m.wholeEntry {
		value = -1
	}
	if value < 0 {
		column = m.indent
		// What follows a removed line may be its children: they go together.
		if previous != nil && previous.Span.End < start && m.indent > previous.indent &&
			strings.TrimSpace(text[previous.Span.End:start]) == "" {
			column--
		}
	} else {
		start = value
	}
	end := entryEnd(text, at, column)
	if m.lineOnly {
		end = lineEnd(text, at)
	}
	repaired := []byte(text)
	for i := start; i < end; i++ {
		if text[i] != '\n' && text[i] != '\r' {
			repaired[i] = ' '
		}
	}
	if value >= 0 {
		repaired[value], b.holes[value] = '~', end
	}
	return string(repaired)
}

// valueStart finds, on the line that starts at line, the value of an entry that
// begins no later than at. It returns its offset, or -1, and the entry's column.
func valueStart(l *lexer, line, at int) (offset, column int) {
	offset = -1
	tokens := l.tokens[l.tokenAt(line):]
	for i := 0; i+1 < len(tokens) && int(tokens[i+1].start) <= at; i++ {
		switch t := tokens[i]; {
		case t.flow || int(t.start) < line:
			return offset, column
		case t.kind == dashToken:
			offset, column = int(tokens[i+1].start), int(t.column)
		case t.key:
			column = int(t.column)
		case t.kind == colonToken:
			return int(tokens[i+1].start), column
		}
	}
	return offset, column
}

// entryEnd returns the end of the line of at, or of the last of the lines after
// it that are indented beyond column.
func entryEnd(text string, at, column int) int {
	end := lineEnd(text, at)
	for line := nextLine(text, end); line < len(text); line = nextLine(text, line) {
		first := skipBlanks(text, line)
		if blankAt(text, first) || text[first] == '#' {
			continue
		}
		if first-line <= column {
			break
		}
		end = lineEnd(text, first)
	}
	return end
}
