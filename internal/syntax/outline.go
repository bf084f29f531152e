package syntax

import (
	"strings"

	"github.com/hotc-project/hotc/ir"
)

// TopLevelKeys returns the keys of a file's outermost map, in order. It reads only the
// lines at the margin, so it costs far less than Parse, and no mistake hides a later key.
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
			return bracketedKeys(file)
		}
		if key, ok := lineKey(file, start); ok {
			keys, margin = append(keys, key), start-line
		} else if strings.HasPrefix(text[start:], "- ") && margin < 0 {
			return nil // a list
		}
	}
	return keys
}

// lineKey returns the key that starts at an offset.
func lineKey(file *ir.File, start int) (string, bool) {
	text := file.Text()[:lineEnd(file.Text(), start)]
	p := parser{builder: &builder{file: file, text: text, pos: start, end: start}, line: start}
	n := p.node()
	return n.text, p.fault == nil && (n.style == plain || n.style == quoted) && p.atColon(&n)
}

func bracketedKeys(file *ir.File) (keys []string) {
	if document, _ := Parse(file, Options{Unfinished: true}); document.Root != nil {
		for _, pair := range document.Root.Pairs {
			keys = append(keys, pair.Key)
		}
	}
	return keys
}
