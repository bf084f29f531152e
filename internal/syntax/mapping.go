package syntax

import (
	"slices"

	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/python"
	"github.com/hotc-project/hotc/ir"
)

// A key is the first half of a pair.
type key struct {
	name   string // as it is in JSON
	span   ir.Span
	named  bool // it is not if it has a mistake
	merges bool // it is "<<"
}

func (b *builder) keyOf(e *ir.Expr, span ir.Span) key {
	k := key{name: e.Scalar.Text(), span: span, named: e.Kind == ir.ScalarExpr}
	switch {
	case e.Kind == ir.BadExpr:
	case !k.named:
		b.report(syntaxError(span, "a list or a map cannot be a key", `quote a value that starts with "{{", or remove the extra brackets`))
	case e.Scalar.Kind() != ir.StringKind:
		k.name = e.Scalar.PythonJSON()
		b.noteNumber(e.Scalar, span)
	}
	return k
}

func (b *builder) addPair(c *collection, k key, value *ir.Expr) {
	if k.merges {
		c.merged = b.merge(c.merged, value, k.span)
	} else if k.named {
		b.openPairs = collect.Push(b.openPairs, ir.Pair{Key: k.name, KeySpan: k.span, Value: value})
	}
}

// noteNumber records what a key equals in Python, where 1, 1.0 and true are one key.
func (b *builder) noteNumber(v ir.Value, key ir.Span) {
	number := python.Whole(v)
	if number == nil {
		return
	}
	collect.Put(&b.numbers, key.Start, number.String())
}

// merge adds the pairs that "<<" brings in. Of a list of maps the first wins,
// so it goes last.
func (b *builder) merge(merged []ir.Pair, value *ir.Expr, key ir.Span) []ir.Pair {
	sources := []*ir.Expr{value}
	if value.Kind == ir.ListExpr {
		sources = value.Items
	}
	for _, source := range slices.Backward(sources) {
		if source.Kind != ir.MapExpr && source.Kind != ir.BadExpr {
			b.report(syntaxError(key, `"<<" merges only a map or a list of maps`, `give it the alias of a map, or quote "<<" if it is an ordinary key`))
			break
		}
		merged = append(merged, source.Pairs...)
	}
	return merged
}

// unique keeps one pair for each key, with the first place and the last value.
// Keys collapse twice: in Python's dictionary, and again as JSON strings.
func (b *builder) unique(pairs []ir.Pair, record bool) []ir.Pair {
	if b.numbers != nil {
		pairs = b.collapse(pairs, record, func(p *ir.Pair) string {
			if number, ok := b.numbers[p.KeySpan.Start]; ok {
				return "\xff" + number // no string has this byte
			}
			return p.Key
		})
	}
	return b.collapse(pairs, record, func(p *ir.Pair) string { return p.Key })
}

func (b *builder) collapse(pairs []ir.Pair, record bool, identity func(*ir.Pair) string) []ir.Pair {
	const scanLimit = 16 // above it, a hash lookup beats a scan
	var index map[string]int
	if len(pairs) > scanLimit {
		index = make(map[string]int, len(pairs))
	}
	kept := 0
	for i := range pairs {
		id, at := identity(&pairs[i]), 0
		if index == nil {
			for at < kept && identity(&pairs[at]) != id {
				at++
			}
		} else if earlier, ok := index[id]; ok {
			at = earlier
		} else {
			at, index[id] = kept, kept
		}
		if at == kept {
			pairs[kept] = pairs[i]
			kept++
			continue
		}
		if record {
			lost, last := pairs[at], pairs[i]
			b.Duplicates = append(b.Duplicates, Duplicate{lost.Key, lost.KeySpan, last.KeySpan, lost.Value, last.Value})
		}
		pairs[at].KeySpan, pairs[at].Value = pairs[i].KeySpan, pairs[i].Value
	}
	return pairs[:kept]
}
