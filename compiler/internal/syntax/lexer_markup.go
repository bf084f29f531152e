package syntax

import "strings"

// marker moves over "---" or "...".
func (l *lexer) marker() {
	opens := l.text[l.pos] == '-'
	if opens && l.begun && !l.inFlow() {
		l.cut()
		return
	}
	l.pos += len("---")
	l.unusual = l.unusual || l.begun || !opens || restOfLine(l.text, l.pos) > l.pos
	l.begun, l.ended, l.keyAllowed = true, !opens, false
}

func (l *lexer) cut() { l.second, l.text = l.pos, l.text[:l.pos] }

// directive hides from the library what PyYAML accepts and ignores: any YAML
// version 1, and directives that it does not know. The first of them becomes a
// directive that the library knows, so that it still asks for a "---".
func (l *lexer) directive() {
	end := lineEnd(l.text, l.pos)
	name, rest, _ := strings.Cut(l.text[l.pos+1:end], " ")
	switch {
	case l.begun || name == "TAG" || name == "" || skipName(name, 0) < len(name):
	case name == "YAML" && !strings.HasPrefix(strings.TrimSpace(rest), "1."):
	case l.versioned:
		l.mend(l.pos, end, "")
	default:
		l.mend(l.pos, end, "%YAML 1.1")
		l.versioned = true
	}
	l.pos, l.unusual = end, true
}

// anchor moves over an anchor or an alias.
func (l *lexer) anchor() tokenKind {
	start := l.pos
	l.pos = skipName(l.text, start+1)
	name := l.text[start+1 : l.pos]
	if l.text[start] == '&' {
		if l.anchors == nil {
			l.anchors = map[string]bool{}
		}
		l.anchors[name] = true
		return anchorToken
	}
	if !l.anchors[name] && name != "" {
		// The library would give up without a place. The builder reports it.
		l.mend(start, l.pos, `""`)
	}
	return aliasToken
}

func skipName(text string, i int) int {
	for i < len(text) && isNameByte(text[i]) {
		i++
	}
	return i
}

func isNameByte(c byte) bool {
	return isDigit(c) || c|0x20 >= 'a' && c|0x20 <= 'z' || c == '_' || c == '-'
}

func isDigit(c byte) bool { return c >= '0' && c <= '9' }

func (l *lexer) tag() {
	start := l.pos
	verbatim := strings.HasPrefix(l.text[start:], "!<")
	for !blankAt(l.text, l.pos) {
		if l.text[l.pos] == ',' && l.inFlow() && !verbatim {
			break
		}
		l.pos++
	}
	if tag := l.text[start:l.pos]; tag == "!" || tag == "!<!>" {
		l.mend(start, l.pos, "!<"+untagged+">") // the library drops this tag without a trace
	}
	if !blankAt(l.text, l.pos) {
		l.mend(l.pos, l.pos, " ")
	}
}
