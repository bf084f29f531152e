package syntax

import (
	"strings"
	"unicode/utf8"

	"github.com/hotc-project/hotc/ir"
)

// A style is how a node is written.
type style uint8

const (
	absent style = iota
	plain
	quoted
	literal // after "|" or ">"
	aliased
	bracketed
)

// A node is a scalar, an alias or a pair of brackets that has been read. Only what
// follows tells whether it is a key or a value.
type node struct {
	properties
	style     style
	beforeKey bool // it is plain, and the next line would continue it, but has a key
	start     int  // with the properties
	span      ir.Span
	text      string   // of a scalar
	expr      *ir.Expr // of an alias or of brackets
}

// node reads the anchor and the tag that come next, if any, and then their node.
// Outside brackets it leaves a node that starts on a later line.
func (p *parser) node() node {
	n := node{start: p.pos}
	for (p.peek() == '&' || p.peek() == '!') && !p.atEnd() {
		p.property(&n.properties)
		if p.flow > 0 {
			p.skipSpace(false)
		} else {
			p.pos = skipBlanks(p.text, p.pos)
		}
	}
	start := p.pos
	switch c := p.peek(); {
	case c >= 'a' && c <= 'z': // most are
		p.plain(&n)
	case p.atAbsentNode():
		start = p.end
	case c == '[' || c == '{':
		if n.style = bracketed; p.flow > 0 {
			n.expr = p.brackets()
		} else {
			n.expr = p.outerBrackets()
		}
	case c == '"' || c == '\'':
		n.style, n.text = quoted, p.quoted()
	case c == '*':
		if n.style = aliased; n.properties != (properties{}) {
			p.fail(start, extraProperty, propertyHelp)
		}
		n.expr = p.alias()
	case (c == '|' || c == '>') && p.flow == 0:
		n.style, n.text = literal, p.literal()
	default:
		p.checkPlainStart()
		p.plain(&n)
	}
	n.span = p.span(start, p.end)
	return n
}

func (p *parser) atAbsentNode() bool {
	switch c := p.peek(); c {
	case ',', ']', '}', '#':
		return true
	case ':', '?':
		return p.flow > 0 || c == ':' && blankAt(p.text, p.pos+1)
	}
	return p.atEnd() || blankAt(p.text, p.pos)
}

// checkPlainStart refuses the characters that YAML keeps for other uses.
func (p *parser) checkPlainStart() {
	switch {
	case p.atIndicator('-') && p.flow > 0:
		p.fail(p.pos, valueExpected, valueHelp)
	case p.atIndicator('-'), p.atIndicator('?'):
		p.fail(p.pos, "a list item or a key cannot start in the middle of this line", "move it to a line of its own, or "+quoteIt)
	case p.peek() == '%' && p.column() == 0:
		p.failWith(p.badDirective(p.pos))
	case strings.HasPrefix(p.text[p.pos:], "```") && p.column() == 0:
		p.fail(p.pos, "this line is a fence of Markdown, and no YAML", "remove it")
	case strings.IndexByte("@`%|>", p.peek()) >= 0:
		p.fail(p.pos, "a value without quotes cannot start with this character", quoteIt)
	}
}

// maxKeyLength is how many characters may lie between the start of a key and its ":".
const maxKeyLength = 1024

// fitsKey reports whether n can be the key of the ":" at an offset.
func (p *parser) fitsKey(n *node, colon int) bool {
	return n.start >= p.line && n.start < colon &&
		(colon-n.start <= maxKeyLength || utf8.RuneCountInString(p.text[n.start:colon]) <= maxKeyLength)
}

// value makes the expression of a node.
func (p *parser) value(n *node) *ir.Expr {
	if p.keyNode != nil {
		*p.keyNode = *n
	}
	if n.expr != nil {
		return p.apply(n.properties, n.expr)
	}
	if n.style == absent {
		p.count()
	}
	p.size += len(n.text)
	var e *ir.Expr
	switch {
	case n.tag != nil && n.tag.name != untagged:
		e = p.taggedScalar(n.text, n.span, n.tag)
	case n.tag != nil && n.style != absent, n.tag == nil && n.style <= plain:
		e = p.plainScalar(n.text, n.span, p.keyNode != nil)
	default:
		e = p.scalar(ir.String(n.text), n.span)
	}
	return p.define(n.anchor, e)
}

// key makes the key of a node.
func (p *parser) key(n *node) key {
	if n.properties == (properties{}) && (n.style == quoted || n.style == plain && isWord(n.text)) {
		p.size += nodeSize + len(n.text)
		return key{name: n.text, span: n.span, named: true}
	}
	return p.keyFrom(func() *ir.Expr { return p.value(n) })
}

// keyFrom makes a key of the expression that read gives.
func (p *parser) keyFrom(read func() *ir.Expr) key {
	n := new(node)
	p.keyNode = n
	e := read()
	if p.keyNode = nil; e.Kind != ir.ScalarExpr && n.style != aliased {
		return p.keyOf(e, e.Span)
	}
	k := p.keyOf(e, n.span)
	if n.tag != nil {
		k.merges = n.tag.name == "!!merge" || n.tag.name == untagged && n.text == "<<"
	} else {
		k.merges = n.style == plain && n.text == "<<"
	}
	return k
}
