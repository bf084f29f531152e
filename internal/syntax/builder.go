package syntax

import (
	"slices"
	"unicode/utf8"

	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/rulename"
	"github.com/hotc-project/hotc/ir"
)

// A builder makes the document of one file, within the limits. The readers of
// YAML and of JSON share it.
type builder struct {
	Document
	file        *ir.File
	diagnostics []ir.Diagnostic
	refused     bool    // a limit was passed
	layout      *layout // nil unless the file is being formatted

	text   string // as far as it is to be read
	pos    int
	end    int // of the last token
	tokens int
	depth  int

	// For aliases, which stand for a copy.
	anchors  map[string]*anchor
	deepest  int // the greatest depth within the current anchor
	size     int // of all nodes so far, with aliases expanded
	expanded int // the part of size that aliases added

	numbers map[int]string // by its offset, the number that a key equals in Python

	openItems []*ir.Expr // the entries so far of the collections that are open
	openPairs []ir.Pair
	exprs     slab[ir.Expr]
	items     slab[*ir.Expr]
	pairs     slab[ir.Pair]
}

// A slab hands out small slices from larger allocations.
type slab[T any] struct {
	free  []T
	taken int
}

// take sizes an allocation by what the rest of the text is likely to need, so that little is left over in a short file.
func (s *slab[T]) take(b *builder, n int) []T {
	const smallest, largest = 4, 32
	if n > largest/4 {
		return make([]T, n)
	}
	if n > len(s.free) {
		likely := (s.taken + n) * (len(b.text) - b.pos) / (b.pos + 1)
		s.free = slices.Grow([]T(nil), min(max(n+likely, smallest), largest))
		s.free = s.free[:cap(s.free)] // all that the allocator gives
	}
	taken := s.free[:n:n]
	s.free, s.taken = s.free[n:], s.taken+n
	return taken
}

func (s *slab[T]) clone(b *builder, from []T) []T { return append(s.take(b, len(from))[:0], from...) }

func (b *builder) span(start, end int) ir.Span { return ir.Span{File: b.file, Start: start, End: end} }

func (b *builder) character(at int) ir.Span {
	_, size := utf8.DecodeRuneInString(b.file.Text()[at:])
	return b.span(at, at+size)
}

// peek returns the next byte, or 0 at the end.
func (b *builder) peek() byte {
	if b.pos < len(b.text) {
		return b.text[b.pos]
	}
	return 0
}

// take moves over a token that ends at end.
func (b *builder) take(end int) {
	if b.layout != nil {
		b.layout.tokens = append(b.layout.tokens, token{start: b.pos, end: end})
	}
	b.pos = min(end, len(b.text))
	b.end = b.pos
	b.count()
}

func (b *builder) count() {
	if b.tokens++; b.tokens > MaxTokens {
		b.refuse(tooLong(b.span(b.pos, b.pos)))
	}
}

func (b *builder) expr(kind ir.ExprKind, span ir.Span) *ir.Expr {
	e := &b.exprs.take(b, 1)[0]
	e.Kind, e.Span = kind, span
	b.size += nodeSize
	return e
}

func (b *builder) scalar(v ir.Value, span ir.Span) *ir.Expr {
	e := b.expr(ir.ScalarExpr, span)
	e.Scalar = v
	return e
}

func (b *builder) report(d ir.Diagnostic) {
	if len(b.diagnostics) < maxErrors && !b.refused {
		b.diagnostics = append(b.diagnostics, d)
	}
}

// refuse reports a limit. The text ends there, and with it the work.
func (b *builder) refuse(d ir.Diagnostic) {
	if !b.refused {
		b.diagnostics, b.refused, b.text = append(b.diagnostics, d), true, b.text[:b.pos]
	}
}

// bad reports an error and returns the node that stands for it.
func (b *builder) bad(span ir.Span, message, help string) *ir.Expr {
	b.report(syntaxError(span, message, help))
	return b.expr(ir.BadExpr, span)
}

func syntaxError(span ir.Span, message, help string) ir.Diagnostic {
	return ir.Diagnostic{Rule: rulename.Syntax, Span: span, Message: message, Help: help}
}

// A collection is a list or a map that is being read.
type collection struct {
	*ir.Expr
	firstItem, firstPair int
	merged               []ir.Pair // what "<<" brings in
}

func (b *builder) open(kind ir.ExprKind, start int) collection {
	if b.depth++; b.depth > MaxDepth {
		b.refuse(tooDeep(b.character(start)))
	}
	b.deepest = max(b.deepest, b.depth)
	return collection{Expr: b.expr(kind, b.span(start, start)), firstItem: len(b.openItems), firstPair: len(b.openPairs)}
}

func (b *builder) addItem(e *ir.Expr) { b.openItems = collect.Push(b.openItems, e) }

// close ends a collection at the last token. As in PyYAML, merged pairs come first.
func (b *builder) close(c *collection) *ir.Expr {
	b.depth--
	c.Span.End = max(b.end, c.Span.Start)
	if c.Kind == ir.ListExpr {
		c.Items, b.openItems = b.items.clone(b, b.openItems[c.firstItem:]), b.openItems[:c.firstItem]
		return c.Expr
	}
	pairs := b.unique(b.openPairs[c.firstPair:], true)
	if len(c.merged) > 0 {
		pairs = b.unique(append(c.merged, pairs...), false)
	}
	c.Pairs, b.openPairs = b.pairs.clone(b, pairs), b.openPairs[:c.firstPair]
	return c.Expr
}
