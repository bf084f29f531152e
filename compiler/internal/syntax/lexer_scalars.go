package syntax

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// plain moves over a scalar without quotes, which may go on for several lines.
func (l *lexer) plain() {
	start := l.pos
	l.pos = l.word(start + 1)
	for blankAt(l.text, l.pos) {
		next, line := l.nextWord()
		if next == len(l.text) || l.text[next] == '#' || next == line && markerAt(l.text, next) ||
			!l.inFlow() && line != l.line && next-line <= l.parent {
			break
		}
		end := l.word(next)
		if end == next {
			break
		}
		l.pos, l.line = end, line
	}
	if !l.inFlow() {
		return
	}
	// The library ends a scalar at "?", and keeps the ":" of {a:[b]} or {a:} in it.
	if text := l.text[start:l.pos]; strings.Contains(text, "?") && !strings.Contains(text, ":?") && !strings.ContainsAny(text[:1], "@`%|>") {
		l.mend(start, l.pos, " '"+strings.ReplaceAll(text, "'", "''")+"'")
	}
	if next, _ := l.nextWord(); strings.HasPrefix(l.text[next:], ":") && !blankAt(l.text, next+1) {
		l.mend(next+1, next+1, " ")
	}
}

// word returns the end of the part of a plain scalar that starts at i.
func (l *lexer) word(i int) int {
	text, flow := l.text, l.inFlow()
	for ; i < len(text); i++ {
		switch c := text[i]; {
		case c == ':':
			if blankAt(text, i+1) || flow && isFlowByte(text[i+1]) {
				return i
			}
		case c <= ' ' || c >= utf8.RuneSelf:
			if blankAt(text, i) {
				return i
			}
		case flow && isFlowByte(c):
			return i
		}
	}
	return i
}

func isFlowByte(c byte) bool { return c == ',' || c == '[' || c == ']' || c == '{' || c == '}' }

// nextWord returns the next offset that is no white space, and its line's start.
func (l *lexer) nextWord() (next, line int) {
	next, line = skipBlanks(l.text, l.pos), l.line
	for size := breakAt(l.text, next); size > 0; size = breakAt(l.text, next) {
		line = next + size
		next = skipBlanks(l.text, line)
	}
	return next, line
}

// quoted moves over a scalar in quotes, or to the end if it is never closed.
func (l *lexer) quoted(quote byte) {
	for l.pos++; l.pos < len(l.text); {
		switch c := l.text[l.pos]; {
		case c == '\'' && quote == c && strings.HasPrefix(l.text[l.pos:], "''"):
			l.pos += 2
		case c == quote:
			l.pos++
			return
		case c == '\\' && quote == '"':
			l.escape()
		case (c < ' ' || c >= utf8.RuneSelf) && breakAt(l.text, l.pos) > 0:
			l.pos = nextLine(l.text, l.pos)
			l.line = l.pos
		default:
			l.pos++
		}
	}
	l.unusual = true
}

// escape moves over a backslash, and mends the escapes on which the library
// differs from PyYAML.
func (l *lexer) escape() {
	const unit = len(`\ud83d`)
	start, rest := l.pos, l.text[l.pos:]
	l.pos++
	switch high := surrogate(rest); {
	case strings.HasPrefix(rest, `\"`), strings.HasPrefix(rest, `\\`):
		l.pos++
	case strings.HasPrefix(rest, `\/`):
		l.mend(start, l.pos, "")
	case strings.HasPrefix(rest, `\'`):
		l.mend(l.pos, l.pos+1, "q") // to be refused
	case high != 0:
		l.pos = start + unit
		r := utf16.DecodeRune(high, surrogate(rest[unit:]))
		if r != utf8.RuneError {
			l.pos += unit
		}
		l.mend(start, l.pos, fmt.Sprintf(`\U%08x`, r))
	}
}

// surrogate returns the half of a UTF-16 pair whose escape starts the text, or 0.
func surrogate(text string) rune {
	if len(text) < len(`\ud83d`) || !strings.HasPrefix(text, `\u`) {
		return 0
	}
	if code, err := strconv.ParseUint(text[2:6], 16, 16); err == nil && utf16.IsSurrogate(rune(code)) {
		return rune(code)
	}
	return 0
}

// block moves to the end of the last line of a "|" or ">" scalar that has text.
func (l *lexer) block() {
	indent := 0
	for l.pos++; l.pos < len(l.text) && strings.IndexByte("+-123456789", l.text[l.pos]) >= 0; l.pos++ {
		if c := l.text[l.pos]; isDigit(c) {
			indent = max(l.parent, 0) + int(c-'0')
		}
	}
	rest := skipBlanks(l.text, l.pos)
	header, line := l.pos, nextLine(l.text, rest)
	comment := rest
	if indent == 0 {
		var first int
		indent, first = detectIndent(l.text, line, l.parent)
		// The library refuses text that starts with a tab unless the header says how deep it is.
		if step := indent - max(l.parent, 0); skipSpaces(l.text, first) == first+indent && step <= 9 && strings.HasPrefix(l.text[first+indent:], "\t") {
			l.mend(l.pos, l.pos, strconv.Itoa(step))
		}
	}
	for ; line < len(l.text); line = nextLine(l.text, rest) {
		text := skipSpaces(l.text, line)
		if rest = lineEnd(l.text, text); text-line < indent && rest > text {
			break
		}
		if rest-line > indent {
			l.pos, l.line = rest, line
		}
	}
	// With no text below it, the header's comment still lies ahead.
	if l.pos > header && l.text[comment] == '#' {
		l.comment(comment)
	}
	l.candidate = -1
}

// detectIndent returns the indentation of the block scalar that starts at line,
// and where its first line that is not empty starts.
func detectIndent(text string, line, parent int) (indent, first int) {
	indent = max(parent+1, 1)
	for {
		end := skipSpaces(text, line)
		indent = max(indent, end-line)
		size := breakAt(text, end)
		if size == 0 {
			return indent, line
		}
		line = end + size
	}
}

func skipSpaces(text string, i int) int {
	for i < len(text) && text[i] == ' ' {
		i++
	}
	return i
}
