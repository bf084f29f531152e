package plan

import (
	"fmt"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/ir"
)

// A hash shows damage but not intent, so a plan gets the limits that the files
// it was made from had. These lie at or above the compiler's.
const (
	maxBlank    = 1 << 27 // bytes in the stand-ins for all environments
	maxDepth    = 10_000  // of an expression
	maxExpanded = 1 << 26 // nodes in an expression, with shared ones counted each time
	maxDigits   = 1 << 16 // of an integer
)

// A decoder checks every index that it follows. After a fault it carries on
// with zero values, and the caller discards the result.
type decoder struct {
	files []source
	exprs []sized
	gaps  gaps
	blank int
	err   error
}

type source struct {
	file    *ir.File
	isBlank bool
	offsets []int // of the places in a blank file
}

type sized struct {
	expr        *ir.Expr
	depth, size int
}

func (d *decoder) failf(format string, args ...any) {
	if d.err == nil {
		d.err = fmt.Errorf(format, args...)
	}
}

func (d *decoder) addFile(f file) {
	if f.Text != nil {
		d.files = append(d.files, source{file: ir.NewFile(string(f.Name), string(*f.Text))})
		return
	}
	content, offsets := d.standIn(f.Places)
	d.files = append(d.files, source{ir.NewFile(string(f.Name), content), true, offsets})
}

// standIn returns a text of spaces that has all the places, and their offsets.
func (d *decoder) standIn(places [][2]int) (content string, offsets []int) {
	lines, widths := 0, map[int]int{}
	for _, p := range places {
		line, width := p[0], p[1]-1
		if line < 1 || line > maxBlank || p[1] < 1 || width > maxBlank {
			d.failf("a place is out of range")
			return "", nil
		}
		d.blank += max(0, line-lines) + max(0, width-widths[line])
		lines, widths[line] = max(lines, line), max(widths[line], width)
		if d.blank > maxBlank {
			d.failf("its environments are too large")
			return "", nil
		}
	}
	var b strings.Builder
	starts := make(map[int]int, len(widths))
	for line := 1; line <= lines; line++ {
		if width, ok := widths[line]; ok {
			starts[line] = b.Len()
			b.WriteString(strings.Repeat(" ", width))
		}
		b.WriteByte('\n')
	}
	return b.String(), collect.Map(places, func(p [2]int) int { return starts[p[0]] + p[1] - 1 })
}

func (d *decoder) source(i index) source {
	if i < 1 || int(i) > len(d.files) {
		d.failf("there is no file %d", i)
		return source{file: ir.NewFile("", "")}
	}
	return d.files[i-1]
}

func (d *decoder) file(i index) *ir.File { return d.source(i).file }

func (d *decoder) span(s span) ir.Span {
	if s == (span{}) {
		return ir.Span{}
	}
	f, start, end := d.source(index(s[0])), s[1], s[2]
	if f.isBlank {
		if min(start, end) < 0 || max(start, end) >= len(f.offsets) {
			d.failf("a span names no place")
			return ir.Span{}
		}
		start, end = f.offsets[start], f.offsets[end]
	}
	if start < 0 || start > end || end > len(f.file.Text()) {
		d.failf("a span lies outside its file")
		return ir.Span{}
	}
	return ir.Span{File: f.file, Start: start, End: end}
}

func (d *decoder) addExpr(x expr) {
	kind := slices.Index(exprKinds[:], x.Kind)
	added := sized{&ir.Expr{Kind: ir.ExprKind(max(kind, 0)), Span: d.span(x.Span)}, 1, 1}
	child := func(i index) *ir.Expr {
		c := d.sized(i)
		added.depth, added.size = max(added.depth, c.depth+1), min(added.size+c.size, maxExpanded+1)
		return c.expr
	}
	e := added.expr
	e.Items = collect.Map(x.Items, child)
	e.Pairs = collect.Map(x.Pairs, func(p pair) ir.Pair {
		return ir.Pair{Key: string(p.Key), KeySpan: d.span(p.Span), Value: child(p.Value)}
	})
	if x.Scalar != nil {
		e.Scalar = d.value(*x.Scalar)
	}
	if x.Withheld {
		e.Kind, d.gaps.exprs[e] = ir.BadExpr, gap{e.Kind, x.Rest}
	}
	switch {
	case kind < 0 || e.Items != nil && e.Kind != ir.ListExpr || e.Pairs != nil && e.Kind != ir.MapExpr || e.Scalar.Kind() > ir.StringKind:
		d.failf("expression %d is of no known kind", len(d.exprs)+1)
	case added.depth > maxDepth || added.size > maxExpanded:
		d.failf("expression %d is too large", len(d.exprs)+1)
	}
	d.exprs = append(d.exprs, added)
}

func (d *decoder) sized(i index) sized {
	if i < 1 || int(i) > len(d.exprs) {
		d.failf("there is no expression %d", i)
		return sized{}
	}
	return d.exprs[i-1]
}

// expr returns an expression that must be there.
func (d *decoder) expr(i index) *ir.Expr { return d.sized(i).expr }

func (d *decoder) optional(i index) *ir.Expr {
	if i == 0 {
		return nil
	}
	return d.expr(i)
}

func (d *decoder) value(stored value) ir.Value {
	var v ir.Value
	switch {
	case stored.Withheld:
		v = ir.Unknown(ir.AnyType.Plain())
	case stored.Bool != nil:
		v = ir.Bool(*stored.Bool)
	case stored.Int != "":
		v = d.integer(stored.Int)
	case stored.Float != "":
		f, err := strconv.ParseFloat(stored.Float, 64)
		if err != nil {
			d.failf("a number cannot be read")
		}
		v = ir.Float(f)
	case stored.String != nil:
		v = ir.String(string(*stored.String))
	case stored.List != nil:
		v = ir.List(collect.Map(*stored.List, d.value)...)
	case stored.Map != nil:
		v = ir.Map(collect.Map(*stored.Map, func(e named[value]) ir.Entry { return ir.Entry{Key: string(e.Name), Value: d.value(e.Value)} })...)
	}
	if origin := d.span(stored.Origin); origin.IsValid() {
		v = v.At(origin)
	}
	return v.SecretIf(stored.Secret)
}

func (d *decoder) integer(digits string) ir.Value {
	if len(digits) <= maxDigits {
		if i, ok := new(big.Int).SetString(digits, 10); ok {
			return ir.BigInt(i)
		}
	}
	d.failf("an integer cannot be read")
	return ir.Null()
}
