package ir

import (
	"strconv"

	"github.com/hotc-project/hotc/internal/collect"
)

// ExprKind is the shape of an expression as it was written.
type ExprKind uint8

// The kinds of expression. A call is written as a MapExpr with one pair, and has a
// Term. A BadExpr stands for text that could not be read.
const (
	ScalarExpr ExprKind = iota
	ListExpr
	MapExpr
	BadExpr
)

// An Expr is a node of a document. An alias shares the node of its anchor, so a
// node may have several parents. All methods accept a nil Expr, which stands for
// something that was left out.
type Expr struct {
	Kind   ExprKind
	Span   Span
	Scalar Value   // as Heat reads it; Span.Text has it as written
	Items  []*Expr // of a list
	Pairs  []Pair  // of a map, in order, with each key once
	Term   Term    // what it means, unless it is plain data
}

// A Pair is a key of a map expression with its value.
type Pair struct {
	Key     string
	KeySpan Span
	Value   *Expr
}

// Pair returns the pair with that key, or nil.
func (e *Expr) Pair(key string) *Pair {
	if i := collect.IndexOf(e.Entries(), key, func(p Pair) string { return p.Key }); i >= 0 {
		return &e.Pairs[i]
	}
	return nil
}

// Get follows keys through nested maps. It returns nil for a missing key.
func (e *Expr) Get(keys ...string) *Expr {
	for _, key := range keys {
		pair := e.Pair(key)
		if pair == nil {
			return nil
		}
		e = pair.Value
	}
	return e
}

// Descend follows keys and list indexes as far as they are written out, and reports
// whether it got to the end. If not, the result only encloses what the path names.
func (e *Expr) Descend(path ...string) (*Expr, bool) {
	for _, step := range path {
		next := e.Get(step)
		if e != nil && e.Kind == ListExpr {
			if i, err := strconv.Atoi(step); err == nil && i >= 0 && i < len(e.Items) {
				next = e.Items[i]
			}
		}
		if next == nil {
			return e, false
		}
		e = next
	}
	return e, true
}

// Entries returns a map's pairs.
func (e *Expr) Entries() []Pair {
	if e == nil {
		return nil
	}
	return e.Pairs
}

// OneOrMany returns a list's items, nothing for null, and anything else as the only one.
func (e *Expr) OneOrMany() []*Expr {
	switch {
	case e.IsNull():
		return nil
	case e.Kind == ListExpr:
		return e.Items
	}
	return []*Expr{e}
}

// IsNull reports whether e is null or was left out.
func (e *Expr) IsNull() bool { return e == nil || e.Kind == ScalarExpr && e.Scalar.IsNull() }

// Text returns the string that e is, and whether it is one.
func (e *Expr) Text() (string, bool) {
	if e == nil {
		return "", false
	}
	return e.Scalar.Text(), e.Scalar.Kind() == StringKind
}

// Place returns the span of e, which is nowhere if it was left out.
func (e *Expr) Place() Span {
	if e == nil {
		return Span{}
	}
	return e.Span
}

// Data returns e as plain data, with no function run. Every part remembers
// where it was written.
func (e *Expr) Data() Value {
	if e == nil {
		return Null()
	}
	switch e.Kind {
	case ListExpr:
		return List(collect.Map(e.Items, (*Expr).Data)...).At(e.Span)
	case MapExpr:
		entries := collect.Map(e.Pairs, func(pair Pair) Entry { return Entry{pair.Key, pair.Value.Data()} })
		return Map(entries...).At(e.Span)
	case BadExpr:
		return Poison()
	default:
		return e.Scalar.At(e.Span)
	}
}

// Walk calls visit on e and, while it returns true, on what lies below.
func (e *Expr) Walk(visit func(*Expr) bool) {
	if e == nil || !visit(e) {
		return
	}
	for _, item := range e.Items {
		item.Walk(visit)
	}
	for _, pair := range e.Pairs {
		pair.Value.Walk(visit)
	}
}
