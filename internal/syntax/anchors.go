package syntax

import (
	"cmp"
	"strings"

	"github.com/hotc-project/hotc/ir"
)

// properties are what may stand before a node: an anchor and a tag, in either order.
type properties struct {
	anchor *anchor
	tag    *tag
}

// An anchor names a node. Its expr is nil while the node is being read, and until
// then size and height hold the builder's size and deepest from before it.
type anchor struct {
	span         ir.Span
	expr         *ir.Expr
	size, height int
}

const (
	extraProperty = "a value takes one anchor and one tag, and an alias takes neither"
	propertyHelp  = "remove the one too many, or " + quoteIt
)

// property reads an anchor or a tag.
func (p *parser) property(into *properties) {
	isAnchor := p.peek() == '&'
	if isAnchor && into.anchor != nil || !isAnchor && into.tag != nil {
		p.fail(p.pos, extraProperty, propertyHelp)
	}
	if isAnchor {
		into.anchor = p.anchor()
	} else {
		into.tag = p.tag()
	}
}

// join returns the properties of a node together with those on the lines above it.
func (p *parser) join(above properties, n *node) properties {
	if above.anchor != nil && n.anchor != nil || above.tag != nil && n.tag != nil || n.style == aliased && above != (properties{}) {
		p.fail(n.start, extraProperty, propertyHelp)
	}
	return properties{cmp.Or(above.anchor, n.anchor), cmp.Or(above.tag, n.tag)}
}

// apply gives a list or a map its properties.
func (p *parser) apply(props properties, e *ir.Expr) *ir.Expr {
	if props.tag != nil && p.fault == nil {
		e = p.taggedCollection(e, props.tag)
	}
	return p.define(props.anchor, e)
}

// name reads an anchor or an alias.
func (p *parser) name() (string, ir.Span) {
	start, end := p.pos, skipName(p.text, p.pos+1)
	if end == start+1 || !blankAt(p.text, end) && strings.IndexByte("?:,]}%@`", p.text[end]) < 0 {
		p.fail(start, `"&" and "*" start an anchor or an alias, whose name takes only letters, digits, "-" and "_"`, "correct the name, or "+quoteIt)
		end = p.word(end)
	}
	name := p.text[start+1 : end]
	p.take(end)
	return name, p.span(start, end)
}

func (p *parser) anchor() *anchor {
	name, span := p.name()
	if earlier := p.anchors[name]; earlier != nil && earlier.span.Start < span.Start { // else it is being read again
		p.report(syntaxError(span, "an anchor of this name is already defined", "Heat allows each anchor once in a file: rename one of them").
			Also(earlier.span, "first defined here"))
	}
	if p.anchors == nil {
		p.anchors = map[string]*anchor{}
	}
	a := &anchor{span: span, size: p.size, height: p.deepest}
	p.anchors[name], p.deepest = a, p.depth
	return a
}

// define gives an anchor, which may be nil, its node, and measures that for the aliases.
func (p *parser) define(a *anchor, e *ir.Expr) *ir.Expr {
	if a != nil {
		before := a.height
		a.expr, a.size, a.height = e, p.size-a.size, max(p.deepest-p.depth, 0)
		p.deepest = max(p.deepest, before)
	}
	return e
}

func (p *parser) alias() *ir.Expr {
	name, span := p.name()
	a := p.anchors[name]
	switch {
	case (a == nil || a.expr == nil) && p.previous != nil: // the anchor may be in text that was skipped
		return p.expr(ir.BadExpr, span)
	case a == nil:
		return p.bad(span, "this alias has no anchor before it", `define the anchor with "&" further up, or quote a value that starts with "*"`)
	case a.expr == nil:
		return p.bad(span, "this alias is inside its own anchor, so the value would never end", "move the alias out of the anchored value")
	}
	p.size += a.size
	p.deepest = max(p.deepest, p.depth+a.height)
	if p.expanded += a.size; p.expanded > MaxExpansion {
		p.refuse(tooExpanded(span))
	}
	if p.deepest > MaxDepth {
		p.refuse(tooDeep(span))
	}
	return a.expr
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
