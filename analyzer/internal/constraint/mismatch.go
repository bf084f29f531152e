package constraint

import (
	"slices"
	"strconv"

	"github.com/hotc-project/hotc/analyzer/internal/builtin"
	"github.com/hotc-project/hotc/analyzer/rule"
	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/ir"
)

var _ = builtin.Define(rule.Rule{
	Name:     "constraint-mismatch",
	Summary:  "a parameter allows, or a resource generates, a value that is refused further down",
	Severity: ir.Error,
	Run:      findMismatches,
})

// A use is a value that arrives at a property.
type use struct {
	node  *ir.Node
	path  []string
	value ir.Value
	wants *ir.Type
}

// An offer is the source of a value: what it may be, and who says so.
type offer interface {
	// witnesses returns values that it may give and that the demand may refuse.
	witnesses(demand) []ir.Value
	// excludes reports whether it is certain that nothing it gives meets the demand.
	excludes(demand) bool
	// describe says that it may give the witness, and adds its own place.
	describe(witness ir.Value, always bool) (string, ir.Related)
}

// A conflict is a value that an offer may give and a demand refuses.
type conflict struct {
	offer   offer
	demand  demand
	witness ir.Value
	always  bool
}

type finder struct {
	pass           *rule.Pass
	enclosingTests enclosingTests
	// The members of a group ask the same again and again.
	compared map[comparison]*conflict
}

type comparison struct {
	wants        *ir.Type
	use          ir.Span
	source, next ir.Span // of the offer, and of the parameter that the value passes next
	length       int     // of a generated or a measured string
}

func findMismatches(pass *rule.Pass) {
	f := finder{pass, enclosingTests{}, map[comparison]*conflict{}}
	path := make([]string, 0, 8)
	for n := range pass.Graph.AllNodes() {
		if n.Schema != nil && n.ExternalID.IsNull() {
			f.walk(use{n, path, n.Properties, n.Schema})
		}
	}
}

func (f finder) walk(u use) {
	if u.value.Kind() == ir.PoisonKind {
		return
	}
	if u.value.Trail() != nil && isDemanding(u.wants) && f.compare(u) {
		return
	}
	if u.wants.Fields != nil {
		for _, e := range u.value.Entries() {
			if field := u.wants.Field(e.Key); field != nil {
				f.walk(use{u.node, append(u.path, e.Key), e.Value, field.Type})
			}
		}
	}
	if u.wants.Elem != nil {
		for i, item := range u.value.Items() {
			f.walk(use{u.node, append(u.path, strconv.Itoa(i)), item, u.wants.Elem})
		}
	}
}

// compare follows a value back to its sources, nearest first, and reports the
// first that may give what the property refuses.
func (f finder) compare(u use) bool {
	var passed []*ir.Parameter
	for step := u.value.Trail(); step != nil; step = step.Previous {
		p := step.Parameter
		if p == nil {
			continue
		}
		// A parameter of a nested stack, seen through its output, has been set by this one.
		module := enclosing(u.node, p)
		if module == nil || !sameShape(p.Type, u.wants) {
			return false
		}
		if c := f.conflictOf(u, declared{p}, passed, comparison{source: p.NameSpan}); c != nil {
			return f.report(u, c, append(passed, p))
		}
		passed = append(passed, p)
	}
	if g := generatedBy(f.pass.Graph, u.value); g != nil {
		if c := f.conflictOf(u, g, passed, comparison{source: g.node.Resource.NameSpan, length: g.length}); c != nil {
			return f.report(u, c, passed)
		}
	} else if m := measure(u.value); m.length > 0 && u.wants.Constraints != nil {
		if c := f.conflictOf(u, m, passed, comparison{source: m.at, length: m.length}); c != nil {
			return f.report(u, c, passed)
		}
	}
	return false
}

// conflictOf looks for a witness that also passes the parameters on the way. One
// that does not is the finding of the place where it is first refused.
func (f finder) conflictOf(u use, o offer, passed []*ir.Parameter, key comparison) *conflict {
	if p, isDeclared := o.(declared); isDeclared && len(p.Type.Constraints) == 0 {
		return nil
	}
	key.wants, key.use = u.wants, u.value.Trail().Span
	if len(passed) > 0 {
		key.next = passed[len(passed)-1].NameSpan
	}
	return collect.Cached(&f.compared, key, func() *conflict { return search(o, passed, u.wants) })
}

func search(o offer, passed []*ir.Parameter, wants *ir.Type) (found *conflict) {
	for _, d := range demandsOf(wants) {
		witnesses := o.witnesses(d)
		i := slices.IndexFunc(witnesses, func(v ir.Value) bool {
			v, arrives := through(passed, v)
			return arrives && d.refuses(v)
		})
		switch {
		case i < 0:
		case o.excludes(d):
			return &conflict{o, d, witnesses[i], true}
		case found == nil:
			found = &conflict{o, d, witnesses[i], false}
		}
	}
	return found
}

// through passes a value down through parameters, which are given nearest first.
func through(parameters []*ir.Parameter, v ir.Value) (ir.Value, bool) {
	for _, p := range slices.Backward(parameters) {
		if v = convert(p.Type.Kind, v); !allows(p.Type, v) {
			return v, false
		}
	}
	return v, true
}

// enclosing returns the module that declares p, if n is in a stack of it.
func enclosing(n *ir.Node, p *ir.Parameter) *ir.Module {
	for ; n != nil; n = n.Stack.Parent {
		if m := n.Stack.Module; m != nil && m.File == p.NameSpan.File {
			return m
		}
	}
	return nil
}

func (f finder) report(u use, c *conflict, passed []*ir.Parameter) bool {
	if slices.ContainsFunc(passed, func(p *ir.Parameter) bool { return f.enclosingTests.cover(enclosing(u.node, p), p, u) }) {
		return false
	}
	f.pass.Report(u.node, c.diagnostic(u))
	return true
}
