package syntax

import (
	"strings"

	"github.com/hotc-project/hotc/ir"
)

// A parser reads YAML. Its methods are in files by what they read: block.go for
// lists and maps that are indented, flow.go for those in brackets, node.go for
// what they hold, and text.go for the text of scalars.
type parser struct {
	*builder
	recovery
	unfinished bool

	start, line int   // the offsets at which the text and the current line start
	margin      int   // the column of the key or "-" that the node in hand belongs to, or -1
	flow        int   // how many brackets are open
	keyNode     *node // while a key is read, where to keep its node
	// tabsUntil is the end of the white space after the last plain scalar, in which
	// libyaml takes tabs even at the start of a line.
	tabsUntil int
	handles   map[string]string // the prefixes of tags that directives give
}

const byteOrderMark = "\ufeff"

func (p *parser) column() int { return p.pos - p.line }

// startsLine reports whether the next token is the first of its line.
func (p *parser) startsLine() bool { return p.end <= p.line }

// atIndicator reports whether c comes next, with white space after it.
func (p *parser) atIndicator(c byte) bool { return p.peek() == c && blankAt(p.text, p.pos+1) }

// atEnd reports whether the document has ended.
func (p *parser) atEnd() bool {
	return p.pos >= len(p.text) || p.pos == p.line && markerAt(p.text, p.pos)
}

// atLineEnd reports whether only blanks and a comment are left on the line.
func (p *parser) atLineEnd() bool {
	next := skipBlanks(p.text, p.pos)
	return blankAt(p.text, next) || p.text[next] == '#'
}

// skipSpace moves over white space and comments. Where a key of an indented map
// could start, as it can on any new line, a tab is a mistake.
func (p *parser) skipSpace(keyAllowed bool) {
	for p.pos < len(p.text) {
		switch c := p.text[p.pos]; {
		case c == ' ':
			p.pos = skipSpaces(p.text, p.pos)
		case c == '\t':
			if keyAllowed && p.flow == 0 && p.pos >= p.tabsUntil {
				p.commit(p.tabAt(p.pos))
			}
			p.pos++
		case c == '#':
			p.pos = p.comment(p.pos)
		case c > ' ' && c < 0x80:
			return
		case p.atStrayMark():
			p.pos += len(byteOrderMark)
			p.line = p.pos - 1
		default:
			size := breakAt(p.text, p.pos)
			if size == 0 {
				return
			}
			p.pos += size
			p.line, keyAllowed = p.pos, true
		}
	}
}

// atStrayMark reports a byte order mark, left by joining files, that libyaml
// takes for a space. Before a key, PyYAML's own reader makes it part of the key.
func (p *parser) atStrayMark() bool {
	rest, ok := strings.CutPrefix(p.text[p.pos:], byteOrderMark)
	return ok && p.pos == p.line && (p.flow > 0 || blankAt(rest, 0) || rest[0] == '#')
}

func (p *parser) comment(start int) (end int) {
	end = lineEnd(p.text, start)
	if p.tokens++; p.tokens <= MaxTokens { // the next token is refused
		p.Comments = append(p.Comments, p.span(start, end))
	}
	return end
}

// document reads the whole text. It returns nil if that has no value.
func (p *parser) document() *ir.Expr {
	p.entries = make([]entry, 0, min(strings.Count(p.text, "\n"), MaxTokens))
	p.directives()
	opened := p.acceptMarker("---")
	root := p.block(-1, false, !opened)
	for p.skipSpace(false); !p.atEnd(); p.skipSpace(false) {
		p.misfit(false)
		if rest := p.block(-1, false, true); len(rest.Pairs) > len(root.Pairs) || p.unfinished {
			root = rest
		}
	}
	for (opened || p.end > p.start) && p.acceptMarker("...") {
		p.skipSpace(false)
	}
	if p.pos < len(p.text) && p.previous == nil {
		p.report(syntaxError(p.restOfLine(p.pos), "a second YAML document starts here, but Heat reads only one",
			`remove the "---" or "..." line, or move what follows it to another file`))
	}
	p.count()
	if p.explainMisfits(); p.layout != nil {
		p.layout.entries = p.entries
	}
	if root.IsNull() && root.Span.Start == root.Span.End {
		return nil
	}
	return root
}

func (p *parser) acceptMarker(marker string) bool {
	found := p.atEnd() && strings.HasPrefix(p.text[p.pos:], marker)
	if found {
		p.take(p.pos + len(marker))
	}
	return found
}

// directives reads the lines before "---" that start with "%". PyYAML takes any
// YAML version 1, and ignores the directives that it does not know.
func (p *parser) directives() {
	p.handles = map[string]string{}
	last, versioned := -1, false
	for p.skipSpace(true); p.column() == 0 && p.peek() == '%'; p.skipSpace(true) {
		line, _, _ := strings.Cut(p.text[p.pos:lineEnd(p.text, p.pos)], " #")
		words := strings.Fields(line)
		valid := len(words[0]) > 1 && skipName(words[0], 1) == len(words[0])
		switch words[0] {
		case "%YAML":
			line, _, _ = strings.Cut(line, "#")
			words = strings.Fields(line)
			valid = len(words) == 2 && !versioned && strings.HasPrefix(words[1], "1.") && skipDigits(words[1], 2) == max(len(words[1]), 3)
			versioned = true
		case "%TAG":
			if valid = len(words) == 3 && handleOf(words[1]) == words[1] && p.handles[words[1]] == ""; valid {
				p.handles[words[1]] = words[2]
			}
		}
		if last = p.pos; !valid {
			p.commit(p.badDirective(last))
		}
		p.take(p.pos + len(line))
	}
	if last >= 0 && (!p.atEnd() || p.peek() != '-') {
		p.commit(mistakeAt(p.character(last), `a line that starts with "%" is a YAML directive, and needs a line "---" after it`, "remove it, or quote the key"))
	}
}
