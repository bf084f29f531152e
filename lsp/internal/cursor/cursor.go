// Package cursor tells where in a YAML or JSON document an offset is, while the
// text is still being typed.
//
// The text up to the offset is parsed with a mark at its end, so that there is a
// word even where nothing is typed yet. The path to that word is the place.
package cursor

import (
	"slices"
	"strings"

	"github.com/hotc-project/hotc/internal/syntax"
	"github.com/hotc-project/hotc/ir"
)

// An Entry is what was written earlier in a map or a list. Value is "" unless
// it is a scalar, and Key is "" in a list.
type Entry struct{ Key, Value string }

// A Step leads from a map or a list to one of its values.
type Step struct {
	Key     string
	IsItem  bool    // the step is into a list, at index len(Earlier)
	Earlier []Entry // the entries before this one
}

// A Place is what an offset is in. With neither Key nor Value, it is in a
// comment, in free text, or after a finished value.
type Place struct {
	Path     []Step  // from the root to a node
	Key      bool    // a key of that node can be written here
	Value    bool    // the node itself can be written here, as a scalar
	Siblings []Entry // the node's entries so far

	Start, End int  // the word around the offset, without quotes
	Quoted     bool // the word follows an opening quote
	InBrackets bool
	HasColon   bool // the word is already followed by a colon
}

// mark is a letter to YAML, and in no name that Heat knows.
const mark = "‸"

// At returns the place of a byte offset.
func At(text string, offset int) Place {
	typed := text[:offset] + mark
	p, word := descend(syntax.ParseUnfinished(typed), len(typed))
	if !isWord(word) {
		return Place{}
	}
	p.Start, p.End = word.Start, wordEnd(text, offset, p.InBrackets)
	if p.Quoted = typed[word.Start] == '"' || typed[word.Start] == '\''; p.Quoted {
		p.Start++
	}
	p.HasColon = strings.HasPrefix(strings.TrimLeft(text[p.End:], `"'`), ":")
	return p
}

// isWord reports whether a scalar is on one line, and not just after a finished value.
func isWord(s ir.Span) bool {
	return s.Text() != "" && !strings.ContainsAny(s.Text(), "\r\n") && strings.IndexByte("|>", s.Text()[0]) < 0 &&
		strings.IndexByte(`"']}`, byteBefore(s)) < 0
}

// byteBefore returns what precedes a span, blanks aside. A line break precedes the file.
func byteBefore(s ir.Span) byte {
	if before := strings.TrimRight(s.File.Text()[:s.Start], " \t"); before != "" {
		return before[len(before)-1]
	}
	return '\n'
}

// descend follows the entries that end at an offset, down to a key or a scalar. It
// returns the span of that, which is nowhere if there is none.
func descend(e *ir.Expr, end int) (p Place, word ir.Span) {
	for e != nil && e.Span.End == end {
		if e.Kind == ir.ScalarExpr {
			// A word that has a line or an item to itself may yet become a key.
			p.Key, p.Value = len(p.Path) > 0 && p.Path[len(p.Path)-1].IsItem || isBreak(byteBefore(e.Span)) && !p.InBrackets, true
			return p, e.Span
		}
		p.InBrackets = p.InBrackets || strings.HasPrefix(e.Span.Text(), "[") || strings.HasPrefix(e.Span.Text(), "{")
		if last := len(e.Items) - 1; last >= 0 {
			step := Step{IsItem: true, Earlier: make([]Entry, last)}
			for i, item := range e.Items[:last] {
				step.Earlier[i].Value = valueOf(item)
			}
			p.Path, e = append(p.Path, step), e.Items[last]
			continue
		}
		i := slices.IndexFunc(e.Pairs, func(pair ir.Pair) bool { return pair.KeySpan.End == end || pair.Value.Span.End == end })
		if i < 0 {
			break
		}
		pair, earlier := e.Pairs[i], make([]Entry, 0, len(e.Pairs)-1)
		for _, other := range slices.Concat(e.Pairs[:i], e.Pairs[i+1:]) {
			earlier = append(earlier, Entry{other.Key, valueOf(other.Value)})
		}
		if pair.KeySpan.End == end {
			p.Key, p.Siblings = true, earlier
			return p, pair.KeySpan
		}
		p.Path, e = append(p.Path, Step{Key: pair.Key, Earlier: earlier}), pair.Value
	}
	return Place{}, ir.Span{}
}

func valueOf(e *ir.Expr) string {
	if text, isString := e.Text(); isString || e.Kind != ir.ScalarExpr {
		return text
	}
	return e.Span.Text()
}

func wordEnd(text string, offset int, inBrackets bool) int {
	for ; offset < len(text); offset++ {
		c := text[offset]
		endsKey := c == ':' && (offset+1 == len(text) || isSpace(text[offset+1]))
		if isSpace(c) || endsKey || c == '"' || c == '\'' || inBrackets && isFlowMark(c) {
			break
		}
	}
	return offset
}

func isSpace(c byte) bool    { return c == ' ' || c == '\t' || isBreak(c) }
func isBreak(c byte) bool    { return c == '\n' || c == '\r' }
func isFlowMark(c byte) bool { return strings.IndexByte(",[]{}", c) >= 0 }
