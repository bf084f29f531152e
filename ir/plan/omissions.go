package plan

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"sort"
	"strings"

	"github.com/hotc-project/hotc/internal/bind"
	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/inspect"
	"github.com/hotc-project/hotc/ir"
)

// omissions are the secrets in a stack's own files, which a plan leaves there.
type omissions struct {
	cuts map[*ir.File]cuts // of templates
	data map[string]bool   // the keys of the program's Data
	// spare has the parameters whose default is cut, and that a run can do without: a root's parameter
	// that has no value is demanded, and another may get one in any case.
	spare map[*ir.Parameter]bool
}

func (o omissions) isEmpty() bool { return len(o.cuts)+len(o.data) == 0 }

func omissionsOf(program *ir.Program) omissions {
	o, places := omissions{cuts: map[*ir.File]cuts{}, data: map[string]bool{}}, map[*ir.File][]ir.Span{}
	for _, place := range program.Secrets.Places {
		places[place.File] = append(places[place.File], place)
	}
	isGiven := bind.AlwaysGiven(program)
	for _, m := range program.Modules {
		c := cutsOf(m.Document, places[m.File])
		if c == nil {
			continue
		}
		o.cuts[m.File] = c
		for _, p := range m.Parameters {
			if p.Body != nil && within(p.Default, o.has) && (m == program.Root || isGiven(m, p)) {
				collect.Put(&o.spare, p, true)
			}
		}
	}
	for name, text := range program.Data {
		m := program.Modules[name]
		if program.Secrets.Files[name] || m != nil && o.cuts[m.File] != nil || program.Secrets.InTexts && bind.HoldsSecret(text) {
			o.data[name] = true
		}
	}
	return o
}

// has reports whether an expression is left out.
func (o omissions) has(e *ir.Expr) bool { return o.cutAt(e) != nil }

func (o omissions) cutAt(e *ir.Expr) *cut {
	c := o.cuts[e.Span.File]
	if i := c.after(e.Span.Start); i < len(c) && e.Span.Start < e.Span.End && c[i].Contains(e.Span) {
		return &c[i]
	}
	return nil
}

// Sources returns the names of the files that a run must read secrets from, in order.
func (p *Plan) Sources() []string {
	names := slices.Collect(maps.Keys(p.omitted.data))
	for name, m := range p.Program.Modules {
		if p.omitted.cuts[m.File] != nil && needsSecret(m, p.omitted.has, p.omitted.spare) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// needsSecret reports whether a template has a secret anywhere but in the default of a spare parameter.
func needsSecret(m *ir.Module, isSecret func(*ir.Expr) bool, spare map[*ir.Parameter]bool) bool {
	dropped := map[*ir.Expr]*ir.Expr{} // by the declaration's body
	for _, p := range m.Parameters {
		if spare[p] {
			dropped[p.Body] = p.Default
		} else if within(p.Default, isSecret) {
			return true
		}
	}
	var needs func(*ir.Expr) bool
	needs = func(e *ir.Expr) bool {
		return e != nil && (isSecret(e) || slices.ContainsFunc(e.Items, needs) ||
			slices.ContainsFunc(e.Pairs, func(p ir.Pair) bool { return p.Value != dropped[e] && needs(p.Value) }))
	}
	return needs(m.Document)
}

func within(e *ir.Expr, test func(*ir.Expr) bool) (found bool) {
	e.Walk(func(e *ir.Expr) bool {
		found = found || test(e)
		return !found
	})
	return found
}

// cuts are the parts of a file that are left out, in order and apart.
type cuts []cut

type cut struct {
	ir.Span

	mask  string // what takes its place. It keeps the line breaks, so that findings have the file's own lines
	shift int    // how far the text after it moves
	rest  string // if it is a template in a string, a digest of all in that which is no secret
}

func restOf(template *ir.Expr) string {
	return fmt.Sprintf("%x", sha256.Sum256([]byte(bind.WithoutSecrets(template.Scalar.Text()))))
}

const quotedMask = `"` + ir.Mask + `"`

// cutsOf takes a whole scalar for a secret within it, and spares an empty value.
func cutsOf(document *ir.Expr, secrets []ir.Span) (c cuts) {
	if secrets == nil {
		return nil
	}
	exact, empty, rests := collect.Set(secrets), map[ir.Span]bool{}, map[ir.Span]string{}
	inOrder := inspect.Joined(secrets)
	spans := slices.Clone(secrets)
	document.Walk(func(e *ir.Expr) bool {
		switch met := inspect.Overlapping(inOrder, e.Span); {
		case exact[e.Span] && !e.Data().Truthy():
			empty[e.Span] = true
		case e.Scalar.Truthy() && len(met) > 0:
			if spans = append(spans, e.Span); !met[0].Contains(e.Span) {
				rests[e.Span] = restOf(e)
			}
		}
		return true
	})
	shift := 0
	for _, s := range inspect.Joined(slices.DeleteFunc(spans, func(s ir.Span) bool { return empty[s] || s.Start == s.End })) {
		mask := quotedMask + strings.Repeat("\n", s.File.Position(s.End).Line-s.File.Position(s.Start).Line)
		shift += len(mask) - (s.End - s.Start)
		c = append(c, cut{s, mask, shift, rests[s]})
	}
	return c
}

// after returns the index of the first cut that ends after an offset.
func (c cuts) after(offset int) int {
	return sort.Search(len(c), func(i int) bool { return c[i].End > offset })
}

func (c cuts) abridge(text string) string {
	var b strings.Builder
	from := 0
	for _, cut := range c {
		b.WriteString(text[from:cut.Start] + cut.mask)
		from = cut.End
	}
	return b.String() + text[from:]
}

// move returns where a span is in the abridged text. An end that lies inside a cut goes to the edge of its mask.
func (c cuts) move(s ir.Span) (start, end int) {
	moved := func(offset, inMask int) int {
		i := c.after(offset)
		if i < len(c) && c[i].Start < offset {
			offset = c[i].Start + inMask
		}
		if i > 0 {
			offset += c[i-1].shift
		}
		return offset
	}
	return moved(s.Start, 0), moved(s.End, len(quotedMask))
}
