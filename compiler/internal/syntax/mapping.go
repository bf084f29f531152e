package syntax

import (
	"math"
	"math/big"
	"slices"

	"gopkg.in/yaml.v3"

	"github.com/hotc-project/hotc/ir"
)

// mapping builds the pairs of a map. As in PyYAML, merged pairs come first.
func (b *builder) mapping(n *yaml.Node, bracketed bool) []ir.Pair {
	pairs := b.pairs.take(len(n.Content) / 2)[:0]
	var merged []ir.Pair
	for i := 0; i+1 < len(n.Content) && !b.refused; i += 2 {
		first := b.peek()
		explicit := b.accept(questionToken)
		isMerge := isMergeKey(n.Content[i], b.peek())
		key, named := b.key(n.Content[i])
		// After "? key" with no value, a ":" further left belongs to an outer map.
		if t := b.peek(); !explicit || t.flow || t.column == first.column {
			b.accept(colonToken)
		}
		key.Value = b.node(n.Content[i+1], asValue)
		if bracketed {
			b.accept(commaToken)
		}
		if isMerge {
			merged = b.merge(merged, key.Value, key.KeySpan)
		} else if named {
			pairs = append(pairs, key)
		}
	}
	if pairs = b.unique(pairs, true); len(merged) > 0 {
		pairs = b.unique(append(merged, pairs...), false)
	}
	return slices.Clip(pairs)
}

func isMergeKey(n *yaml.Node, t token) bool {
	if n.Style&yaml.TaggedStyle != 0 {
		return n.Tag == "!!merge" || n.Tag == untagged && n.Value == "<<"
	}
	return n.Value == "<<" && n.Style == 0 && t.kind != aliasToken
}

// key reads a key and gives it the name that it has in JSON.
func (b *builder) key(n *yaml.Node) (pair ir.Pair, ok bool) {
	t := b.peek()
	if t.kind == plainToken && n.Kind == yaml.ScalarNode && isWord(n.Value) && b.holes == nil {
		b.size += nodeSize + len(n.Value)
		return ir.Pair{Key: n.Value, KeySpan: b.spanOf(b.next())}, true
	}
	e := b.node(n, asKey)
	pair.KeySpan = e.Span
	if n.Kind == yaml.AliasNode {
		pair.KeySpan = b.spanOf(t)
	}
	if e.Kind != ir.ScalarExpr {
		if e.Kind != ir.BadExpr {
			b.report(syntaxError(pair.KeySpan, "a list or a map cannot be a key", `quote a value that starts with "{{", or remove the extra brackets`))
		}
		return pair, false
	}
	if pair.Key = e.Scalar.Text(); e.Scalar.Kind() != ir.StringKind {
		pair.Key = e.Scalar.PythonJSON()
		b.noteNumber(e.Scalar, pair.KeySpan)
	}
	return pair, true
}

// noteNumber records what a key equals in Python, where 1, 1.0 and true are one key.
func (b *builder) noteNumber(v ir.Value, key ir.Span) {
	number := v.BigInt()
	switch f := v.Float(); {
	case v.Bool():
		number = big.NewInt(1)
	case v.IsNull(), math.IsInf(f, 0), f != math.Trunc(f):
		return
	case v.Kind() == ir.FloatKind:
		number, _ = big.NewFloat(f).Int(nil)
	}
	if b.numbers == nil {
		b.numbers = map[int]string{}
	}
	b.numbers[key.Start] = number.String()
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
			b.duplicates = append(b.duplicates, Duplicate{lost.Key, lost.KeySpan, last.KeySpan, lost.Value, last.Value})
		}
		pairs[at].KeySpan, pairs[at].Value = pairs[i].KeySpan, pairs[i].Value
	}
	return pairs[:kept]
}
