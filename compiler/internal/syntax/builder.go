package syntax

import (
	"gopkg.in/yaml.v3"

	"github.com/hotc-project/hotc/ir"
)

// A builder makes the expressions of one file.
type builder struct {
	file        *ir.File
	duplicates  []Duplicate
	diagnostics []ir.Diagnostic
	refused     bool // a limit was passed

	tokens []token     // those not yet taken
	end    int         // of the last token taken
	holes  map[int]int // from start to end of each value that recovery removed

	anchors  map[string]*anchor
	numbers  map[int]string // by its offset, the number that a key equals in Python
	depth    int
	deepest  int // the greatest depth within the current anchor
	size     int // of all nodes so far, with aliases expanded
	expanded int // the part of size that aliases added

	exprs slab[ir.Expr]
	items slab[*ir.Expr]
	pairs slab[ir.Pair]
}

// An anchor is a named node. Its expr is nil while the node is being built.
type anchor struct {
	span         ir.Span
	expr         *ir.Expr
	size, height int
}

// A slab hands out small slices from larger allocations.
type slab[T any] struct {
	free []T
	size int
}

func (s *slab[T]) take(n int) []T {
	const smallest, largest = 16, 256
	if n > largest/4 {
		return make([]T, n)
	}
	if n > len(s.free) {
		s.size = min(max(2*s.size, smallest), largest)
		s.free = make([]T, max(s.size, n))
	}
	taken := s.free[:n:n]
	s.free = s.free[n:]
	return taken
}

func (b *builder) span(start, end int) ir.Span { return ir.Span{File: b.file, Start: start, End: end} }

func (b *builder) spanOf(t token) ir.Span { return b.span(int(t.start), int(t.end)) }

func (b *builder) expr(kind ir.ExprKind, span ir.Span) *ir.Expr {
	e := &b.exprs.take(1)[0]
	e.Kind, e.Span = kind, span
	return e
}

func (b *builder) report(d ir.Diagnostic) {
	if len(b.diagnostics) < maxErrors && !b.refused {
		b.diagnostics = append(b.diagnostics, d)
	}
}

// refuse reports a limit, which ends the work.
func (b *builder) refuse(d ir.Diagnostic) {
	if !b.refused {
		b.diagnostics, b.refused = append(b.diagnostics, d), true
	}
}

// bad reports an error and returns the node that stands for it.
func (b *builder) bad(span ir.Span, message, help string) *ir.Expr {
	b.report(syntaxError(span, message, help))
	return b.expr(ir.BadExpr, span)
}

func syntaxError(span ir.Span, message, help string) ir.Diagnostic {
	return ir.Diagnostic{Rule: ruleSyntax, Span: span, Message: message, Help: help}
}

// peek returns the next token. Past the last, it is an empty one.
func (b *builder) peek() token {
	if len(b.tokens) == 0 {
		return token{start: int32(b.end), end: int32(b.end)}
	}
	return b.tokens[0]
}

func (b *builder) next() token {
	t := b.peek()
	b.tokens, b.end = b.tokens[min(1, len(b.tokens)):], int(t.end)
	return t
}

func (b *builder) accept(kind tokenKind) bool {
	if b.peek().kind != kind {
		return false
	}
	b.next()
	return true
}

// A role is what a node is to its parent, where that changes how it is read.
type role uint8

const (
	asValue role = iota
	asKey
	asFlowItem
)

// node builds n from the tokens that come next.
func (b *builder) node(n *yaml.Node, r role) *ir.Expr {
	if b.refused {
		return b.expr(ir.BadExpr, b.span(b.end, b.end))
	}
	b.size += nodeSize + len(n.Value)
	if t := b.peek(); r == asFlowItem && (t.key || t.kind == questionToken) {
		return b.collection(n, false) // the map in [a: b]
	}
	name, tag := b.properties(n)
	if name.IsValid() {
		return b.anchored(n, r, name, tag)
	}
	return b.content(n, r, tag)
}

// properties takes the anchor and the tag of n, which come in either order.
func (b *builder) properties(n *yaml.Node) (name, tag ir.Span) {
	for {
		switch t := b.peek(); {
		case t.kind == anchorToken && n.Anchor != "" && !name.IsValid():
			name = b.spanOf(b.next())
		case t.kind == tagToken && n.Style&yaml.TaggedStyle != 0 && !tag.IsValid():
			tag = b.spanOf(b.next())
		default:
			return name, tag
		}
	}
}

func (b *builder) content(n *yaml.Node, r role, tag ir.Span) *ir.Expr {
	if n.Kind == yaml.SequenceNode || n.Kind == yaml.MappingNode {
		e := b.collection(n, n.Style&yaml.FlowStyle != 0)
		if tag.IsValid() {
			return b.taggedCollection(e, n.Tag, tag)
		}
		return e
	}
	t := token{start: int32(b.end), end: int32(b.end), kind: plainToken}
	if n.Value != "" || n.Style&^yaml.TaggedStyle != 0 { // else it was left out
		t = b.next()
	}
	span := b.spanOf(t)
	if end, ok := b.holes[span.Start]; ok && span.End > span.Start {
		b.end = end
		return b.expr(ir.BadExpr, b.span(span.Start, end))
	}
	switch {
	case t.kind == aliasToken:
		return b.alias(span)
	case tag.IsValid() && n.Tag != untagged:
		return b.taggedScalar(n, span, tag)
	case tag.IsValid() && span.End > span.Start, !tag.IsValid() && t.kind == plainToken:
		return b.plainScalar(n.Value, span, r)
	}
	return b.scalar(ir.String(n.Value), span)
}

func (b *builder) scalar(v ir.Value, span ir.Span) *ir.Expr {
	e := b.expr(ir.ScalarExpr, span)
	e.Scalar = v
	return e
}

func (b *builder) collection(n *yaml.Node, bracketed bool) *ir.Expr {
	e := b.expr(ir.ListExpr, b.spanOf(b.peek()))
	if !b.descend(e.Span) {
		return e
	}
	if bracketed {
		b.accept(openToken)
	}
	if n.Kind == yaml.MappingNode {
		e.Kind, e.Pairs = ir.MapExpr, b.mapping(n, bracketed)
	} else {
		e.Items = b.sequence(n, bracketed)
	}
	if bracketed {
		b.accept(closeToken)
	}
	b.depth--
	n.Content = nil // lets the collector have the nodes of a large file early
	e.Span.End = max(b.end, e.Span.Start)
	return e
}

// descend enters a list or a map, unless that is too deep.
func (b *builder) descend(at ir.Span) bool {
	if b.depth == MaxDepth {
		b.refuse(tooDeep(at))
		return false
	}
	b.depth++
	b.deepest = max(b.deepest, b.depth)
	return true
}

func (b *builder) sequence(n *yaml.Node, bracketed bool) []*ir.Expr {
	items := b.items.take(len(n.Content))
	for i, item := range n.Content {
		if bracketed {
			items[i] = b.node(item, asFlowItem)
			b.accept(commaToken)
		} else {
			b.accept(dashToken)
			items[i] = b.node(item, asValue)
		}
	}
	return items
}

// anchored builds a node that has an anchor, and measures it for its aliases.
func (b *builder) anchored(n *yaml.Node, r role, name, tag ir.Span) *ir.Expr {
	if earlier := b.anchors[n.Anchor]; earlier != nil {
		b.report(syntaxError(name, "an anchor of this name is already defined", "Heat allows each anchor once in a file: rename one of them").
			Also(earlier.span, "first defined here"))
	}
	if b.anchors == nil {
		b.anchors = map[string]*anchor{}
	}
	a := &anchor{span: name}
	b.anchors[n.Anchor] = a
	size, deepest := b.size, b.deepest
	b.deepest = b.depth
	a.expr = b.content(n, r, tag)
	a.size, a.height = b.size-size+len(n.Value), b.deepest-b.depth
	b.deepest = max(b.deepest, deepest)
	return a.expr
}

func (b *builder) alias(span ir.Span) *ir.Expr {
	a := b.anchors[span.Text()[1:]]
	switch {
	case a == nil && b.holes != nil: // recovery may have removed the anchor
		return b.expr(ir.BadExpr, span)
	case a == nil:
		return b.bad(span, "this alias has no anchor before it", `define the anchor with "&" further up, or quote a value that starts with "*"`)
	case a.expr == nil:
		return b.bad(span, "this alias is inside its own anchor, so the value would never end", "move the alias out of the anchored value")
	}
	b.size += a.size
	b.deepest = max(b.deepest, b.depth+a.height)
	if b.expanded += a.size; b.expanded > MaxExpansion {
		b.refuse(tooExpanded(span))
	}
	if b.deepest > MaxDepth {
		b.refuse(tooDeep(span))
	}
	return a.expr
}
