package syntax

import (
	"strings"

	"github.com/hotc-project/hotc/ir"
)

// Comments returns the comments of a file, each from its "#" to the end of its
// line. It works on broken YAML too, and costs far less than Parse.
func Comments(file *ir.File) []ir.Span {
	var comments []ir.Span
	l := newLexer(file.Text(), 0)
	l.onComment = func(start, end int) { comments = append(comments, ir.Span{File: file, Start: start, End: end}) }
	l.run()
	return comments
}

// TopLevelKeys returns the keys of a file's outermost map, in order. It goes by
// lines and not by the grammar, so no mistake in the file hides a later key.
func TopLevelKeys(file *ir.File) []string {
	text := file.Text()
	var keys []string
	margin := -1
	for line := 0; line < len(text); line = nextLine(text, line) {
		start := skipBlanks(text, line)
		if margin >= 0 && start-line > margin || blankAt(text, start) || text[start] == '#' || text[start] == '%' {
			continue
		}
		if markerAt(text, line) {
			start = skipBlanks(text, line+len("---"))
		}
		if margin < 0 && strings.HasPrefix(text[start:], "{") && !strings.HasPrefix(text[start:], "{{") &&
			!strings.HasPrefix(text[start:], "{%") && !strings.HasPrefix(text[start:], "{#") { // not Jinja
			return bracketedKeys(text, start)
		}
		if key, ok := lineKey(text[start:lineEnd(text, start)]); ok {
			keys, margin = append(keys, key), start-line
		} else if strings.HasPrefix(text[start:], "- ") && margin < 0 {
			return nil // a list
		}
	}
	return keys
}

// lineKey returns the key that a line starts with.
func lineKey(line string) (string, bool) {
	tokens := newLexer(line, 0).run().tokens
	if len(tokens) < 2 || !tokens[0].key || tokens[1].kind != colonToken {
		return "", false
	}
	return keyText(line, tokens[0]), true
}

func bracketedKeys(text string, start int) []string {
	var keys []string
	depth := 0
	for _, t := range newLexer(text, start).run().tokens {
		switch {
		case t.kind == openToken:
			depth++
		case t.kind == closeToken:
			depth--
		case t.key && depth == 1:
			keys = append(keys, keyText(text, t))
		}
	}
	return keys
}

func keyText(text string, t token) string {
	if t.kind == quotedToken {
		return text[t.start+1 : t.end-1]
	}
	return text[t.start:t.end]
}
