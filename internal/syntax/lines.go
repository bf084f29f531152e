package syntax

import "strings"

// breakAt returns the length of the line break at offset i, or 0. YAML 1.1 also
// breaks lines at U+0085, U+2028 and U+2029.
func breakAt(text string, i int) int {
	if i >= len(text) {
		return 0
	}
	switch rest := text[i:]; rest[0] {
	case '\n':
		return 1
	case '\r':
		if strings.HasPrefix(rest, "\r\n") {
			return 2
		}
		return 1
	case 0xc2:
		if strings.HasPrefix(rest, "\u0085") {
			return 2
		}
	case 0xe2:
		if strings.HasPrefix(rest, "\u2028") || strings.HasPrefix(rest, "\u2029") {
			return 3
		}
	}
	return 0
}

// breakText returns the line break at offset i as a scalar holds it, or "".
func breakText(text string, i int) string {
	switch size := breakAt(text, i); size {
	case 1, 2:
		return "\n"
	default:
		return text[i : i+size]
	}
}

// blankAt reports whether offset i is white space or the end of the text.
func blankAt(text string, i int) bool {
	return i >= len(text) || text[i] == ' ' || text[i] == '\t' || breakAt(text, i) > 0
}

// lineEnd returns the offset of the first line break from i on.
func lineEnd(text string, i int) int {
	for ; i < len(text); i++ {
		if c := text[i]; (c <= '\r' || c >= 0xc2) && breakAt(text, i) > 0 {
			break
		}
	}
	return i
}

// nextLine returns the start of the line after that of offset i.
func nextLine(text string, i int) int {
	end := lineEnd(text, i)
	return end + breakAt(text, end)
}

// lineStart returns the start of the line of offset i.
func lineStart(text string, i int) int {
	at := strings.LastIndexAny(text[:i], "\r\n\u0085\u2028\u2029")
	if at < 0 {
		return 0
	}
	return at + breakAt(text[:i], at)
}

// skipBlanks returns the first offset from i on that is no space or tab.
func skipBlanks(text string, i int) int {
	for i < len(text) && (text[i] == ' ' || text[i] == '\t') {
		i++
	}
	return i
}

func skipSpaces(text string, i int) int {
	for i < len(text) && text[i] == ' ' {
		i++
	}
	return i
}

// nextToken returns the first offset after the line of i that is neither white
// space nor in a comment, and the start of its line.
func nextToken(text string, i int) (next, line int) {
	for {
		line = nextLine(text, i)
		if i = skipBlanks(text, line); i == len(text) || breakAt(text, i) == 0 && text[i] != '#' {
			return i, line
		}
	}
}

// entryEnd returns the end of the line of at, or of the last of the lines after
// it that are indented beyond column or start with a closing bracket.
func entryEnd(text string, at, column int) int {
	for {
		end := lineEnd(text, at)
		next, line := nextToken(text, end)
		if next == len(text) || next-line <= column && !isCloser(text[next]) {
			return end
		}
		at = next
	}
}

// indentation returns how far the line of offset i is indented.
func indentation(text string, i int) int {
	start := lineStart(text, i)
	return skipBlanks(text, start) - start
}

// restOfLine returns where the line of offset i ends, trailing blanks aside.
func restOfLine(text string, i int) int {
	return i + len(strings.TrimRight(text[i:lineEnd(text, i)], " \t"))
}

// markerAt reports whether "---" or "..." stands at i, the start of a line.
func markerAt(text string, i int) bool {
	return (strings.HasPrefix(text[i:], "---") || strings.HasPrefix(text[i:], "...")) && blankAt(text, i+3)
}
