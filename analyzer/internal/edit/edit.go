// Package edit makes the edits that rules offer. Each function gives none where it
// cannot be sure of the result.
package edit

import (
	"strings"

	"github.com/hotc-project/hotc/analyzer/internal/guest"
	"github.com/hotc-project/hotc/ir"
)

// Rename returns the edit that changes a word, if the span holds just that word,
// with or without quotes.
func Rename(at ir.Span, old, word string) []ir.Edit {
	if old == "" || strings.Trim(at.Text(), `"'`) != old {
		return nil
	}
	return []ir.Edit{{Span: at, Text: strings.Replace(at.Text(), old, word, 1)}}
}

// Before returns the edit that puts an entry on a line before a key of a map in
// block style. The key may be the first of a list's item.
func Before(key ir.Span, entry string) []ir.Edit {
	text, line := key.File.Text(), key.File.Line(key.File.Position(key.Start).Line)
	margin, ending := text[line.Start:key.Start], "\n"
	if strings.Trim(margin, " -") != "" {
		return nil
	}
	if strings.HasPrefix(text[line.End:], "\r\n") || line.End == len(text) && strings.HasSuffix(text[:line.Start], "\r\n") {
		ending = "\r\n"
	}
	key.End = key.Start
	return []ir.Edit{{Span: key, Text: entry + ending + strings.Repeat(" ", len(margin))}}
}

// Set returns the edit that gives a property a plain word as its value. There is
// none where the text may serve others too: a parameter, a function, an alias.
func Set(n *ir.Node, property, word string) []ir.Edit {
	written, body := n.Resource.Properties, guest.Declared(n).Resource.Body.Place()
	if written == nil || len(written.Pairs) == 0 || !body.Contains(written.Span) {
		return nil
	}
	if pair := written.Pair(property); pair != nil {
		if old, _ := pair.Value.Text(); body.Contains(pair.Value.Place()) {
			return Rename(pair.Value.Span, old, word)
		}
		return nil
	}
	first := written.Pairs[0]
	if _, isProperty := n.Given.Lookup(first.Key); !isProperty || !first.KeySpan.IsValid() || first.KeySpan.Start != written.Span.Start {
		return nil
	}
	return Before(first.KeySpan, property+": "+word)
}
