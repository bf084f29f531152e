package guest

import (
	"github.com/hotc-project/hotc/analyzer/rule"
	"github.com/hotc-project/hotc/ir"
)

// A Read is one place that a node's reference or attribute ends up in.
type Read struct {
	Reader    *ir.Node  // nil for an output
	Stack     *ir.Stack // the reader's or the output's
	Attribute string    // "" for the reference
	Span      ir.Span   // where it is read, or else the nearest known place
	// Direct is set when the value arrives as it is. Otherwise it only has a part
	// in an unknown, and may as well be in a branch that is not taken.
	Direct bool

	Whole ir.Value // the string or other scalar that holds it
	Part  int      // its place among the parts of Whole
}

// Reads holds the reads of each deployment, handle, wait condition and config.
// What is given to a provider template or a group counts only where it ends up.
var Reads = rule.Fact[map[*ir.Node][]Read]{Compute: func(pass *rule.Pass) map[*ir.Node][]Read {
	c := collector{pass: pass, watched: map[ir.Address]*ir.Node{}, reads: map[*ir.Node][]Read{}}
	for _, kind := range []Kind{Deployers, Handles, Conditions} {
		for n := range pass.Nodes(kind()...) {
			c.watched[n.Address] = n
		}
	}
	if len(c.watched) == 0 {
		return nil
	}
	for n := range pass.Nodes(Carriers()...) {
		c.watched[n.Address] = n
	}
	c.stack(pass.Graph.Root)
	return c.reads
}}

type collector struct {
	pass    *rule.Pass
	watched map[ir.Address]*ir.Node
	reads   map[*ir.Node][]Read
}

func (c collector) stack(s *ir.Stack) {
	for _, n := range s.Nodes {
		switch {
		case n.Exists == ir.No || IsExternal(n):
		case n.Child != nil && !n.Given.IsHole():
			c.stack(n.Child)
		default:
			if n.Child != nil { // which of its parameters gets what is not known
				c.stack(n.Child)
			}
			c.value(Read{Reader: n, Stack: s, Span: n.Resource.NameSpan}, n.Given)
			c.value(Read{Reader: n, Stack: s, Span: n.Resource.NameSpan}, n.Metadata)
		}
	}
	c.value(Read{Stack: s}, s.Outputs)
}

func (c collector) value(r Read, v ir.Value) {
	if v.IsKnown() {
		return
	}
	r.Span = v.Origin().Or(r.Span)
	for _, item := range v.Items() {
		c.value(r, item)
	}
	for _, e := range v.Entries() {
		c.value(r, e.Value)
	}
	if v.IsHole() {
		r.Whole = v
		for i, part := range v.Parts() {
			r.Part = i
			c.part(r, part)
		}
	}
}

func (c collector) part(r Read, part ir.Value) {
	if !part.IsHole() {
		return
	}
	r.Span = part.Origin().Or(r.Span)
	sources := part.Sources()
	for _, source := range sources {
		if n := c.watched[source.Node]; n != nil {
			r.Attribute = source.Name
			r.Direct = part.Kind() == ir.ReferenceKind || len(sources) == 1 && IsGetAttr(c.pass, r.Span, n)
			c.reads[n] = append(c.reads[n], r)
		}
	}
}

// IsGetAttr reports whether a span is a get_attr in n's own template. An unknown
// that starts anywhere else has been through a function or a condition.
func IsGetAttr(pass *rule.Pass, span ir.Span, n *ir.Node) bool {
	return span.File == Declared(n).Resource.NameSpan.File && attributeRefs.Of(pass)[span]
}

var attributeRefs = rule.Fact[map[ir.Span]bool]{Compute: func(pass *rule.Pass) map[ir.Span]bool {
	places := map[ir.Span]bool{}
	for _, m := range pass.Graph.Program.Modules {
		for _, e := range m.Calls {
			if _, is := e.Term.(*ir.AttributeRef); is {
				places[e.Span] = true
			}
		}
	}
	return places
}}

// Value returns the part that was read, with its trail.
func (r Read) Value() ir.Value { return r.Whole.Parts()[r.Part] }
