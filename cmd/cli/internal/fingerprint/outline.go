package fingerprint

import (
	"slices"
	"sort"
	"strings"

	"github.com/hotc-project/hotc/internal/syntax"
	"github.com/hotc-project/hotc/ir"
)

// A place is a pair of a map, or an item of a list.
type place struct {
	parent             *place
	keys               int // on the way here
	key                string
	isItem             bool
	start, keyEnd, end int
	scalar             string
}

func (p *place) path() string {
	var keys []string
	for ; p != nil; p = p.parent {
		if !p.isItem {
			keys = append(keys, p.key)
		}
	}
	slices.Reverse(keys)
	return strings.ToValidUTF8(strings.Join(keys, "."), "\ufffd")
}

// outside returns the nearest place around p whose key is no part of a secret.
func (p *place) outside(file *ir.File, isSecret func(ir.Span) bool) *place {
	for p != nil && !p.isItem && isSecret(ir.Span{File: file, Start: p.start, End: p.keyEnd}) {
		p = p.parent
	}
	return p
}

// isParameter reports whether p names a parameter in a template, an environment or
// hotc.yaml. All that is below it may be a secret, the keys too.
func (p *place) isParameter() bool {
	if p.isItem || p.parent == nil {
		return false
	}
	section := p.parent.key
	return p.keys == 2 && (strings.EqualFold(section, "parameters") || section == "parameter_defaults") ||
		p.keys == 4 && section == "parameters" && strings.HasPrefix(p.path(), "stacks.")
}

// An outline is a file's places, in order, each before those inside it.
type outline []*place

// newOutline has as much as the parser recovers from a broken file.
func newOutline(file *ir.File) outline {
	root, _ := syntax.ParseData(file.Name(), []byte(file.Text()))
	w := walker{seen: map[*ir.Expr]bool{}}
	w.descend(root, nil, 0)
	slices.SortStableFunc(w.places, func(a, b *place) int { return a.start - b.start })
	return w.places
}

// find returns the innermost place around a span, or nil for the file as a whole.
func (o outline) find(s ir.Span) *place {
	i := sort.Search(len(o), func(i int) bool { return o[i].start > s.Start })
	if i == 0 || s.End == 0 {
		return nil
	}
	p := o[i-1]
	// A block map starts with its first key, and is not that pair even if it has no other.
	for p != nil && (s.End > p.end || !p.isItem && s.Start == p.start && s.End > p.keyEnd) {
		p = p.parent
	}
	return p
}

type walker struct {
	places outline
	seen   map[*ir.Expr]bool // an alias shares the node of its anchor
}

func (w *walker) descend(e *ir.Expr, parent *place, keys int) {
	if e == nil || w.seen[e] {
		return
	}
	w.seen[e] = true
	for _, pair := range e.Pairs {
		w.add(&place{parent: parent, keys: keys + 1, key: pair.Key, start: pair.KeySpan.Start, keyEnd: pair.KeySpan.End}, pair.Value, e)
	}
	for _, item := range e.Items {
		if item != nil && !w.seen[item] {
			w.add(&place{parent: parent, keys: keys, isItem: true, start: item.Span.Start}, item, e)
		}
	}
}

func (w *walker) add(p *place, value, within *ir.Expr) {
	if p.start < within.Span.Start { // merged in with <<, and has its place at the anchor
		return
	}
	p.end = max(p.keyEnd, value.Place().End)
	w.places = append(w.places, p)
	if p.isParameter() || value == nil {
		return
	}
	if text := value.Scalar.PythonText(); value.Kind == ir.ScalarExpr && p.keys > 1 && !strings.Contains(text, "\n") {
		p.scalar = text
	}
	w.descend(value, p, p.keys)
}
