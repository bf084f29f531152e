// Package cursor tells where in a YAML or JSON document an offset is, while the
// text is still being typed.
//
// A parser that recovers from an error drops the entry that has it, which is
// the very one that completion asks about. So this package reads only up to the
// offset, and keeps the maps and lists that are still open there. It trusts
// indentation above all: a bracket or a quote that was left open ends at the
// next line that is not indented further.
package cursor

import "strings"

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

// At returns the place of a byte offset.
func At(text string, offset int) Place {
	s := &scanner{text: text[:offset]}
	p := s.run()
	if p.Key || p.Value {
		p.End = wordEnd(text, offset, p.InBrackets)
		rest := strings.TrimLeft(text[p.End:], `"'`)
		p.HasColon = strings.HasPrefix(rest, ":")
	}
	return p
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
