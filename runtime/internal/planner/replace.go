package planner

import (
	"slices"

	"github.com/hotc-project/hotc/internal/types"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime/internal/state"
)

const becauseAsked = "(--replace asks for it)"

// Asked reports whether the step is a replacement on request.
func (s *Step) Asked() bool { return slices.Contains(s.Because, becauseAsked) }

// The first run with an entry of Replace notes the records that it covers. While the following
// runs have the entry too, it is asked of those alone. So they finish what the first began, and no more.

// asks has the entries of Replace.
type asks struct {
	fresh []ir.Address    // those that no earlier run had
	marks map[string]bool // what the others are asked of
}

func (r *Request) newAsks() asks {
	a, done := asks{marks: map[string]bool{}}, r.done().Replace
	for _, pattern := range r.Replace {
		marks, known := done[pattern]
		if !known {
			a.fresh = append(a.fresh, pattern)
		}
		for _, mark := range marks {
			a.marks[mark] = true
		}
	}
	return a
}

// asked returns why a resource is to be replaced on request, or "".
func (p *Planner) asked(n *ir.Node, have *state.Record) string {
	covered := p.asks.marks[have.Mark] || slices.ContainsFunc(p.asks.fresh, func(pattern ir.Address) bool { return pattern.Covers(n.Address) })
	if !covered || p.existsOnce(n, have) || p.Have.Get(have.Mark) == nil { // which is one that is imported
		return ""
	}
	return becauseAsked
}

// existsOnce reports whether the cloud cannot have a resource beside its replacement: a link, or an object that keeps its name.
func (p *Planner) existsOnce(n *ir.Node, have *state.Record) bool {
	traits := types.Of(n.Type)
	return traits.Identity != nil && traits.Handover == nil && (!traits.Identity.Named || p.sameObject(n, have))
}

// checkReplace refuses the entries that can replace nothing, and returns what to remember of all.
func (f *forecast) checkReplace() (done map[ir.Address][]string) {
	for _, pattern := range f.Replace {
		covered := slices.DeleteFunc(slices.Clone(f.Steps), func(s *Step) bool { return !pattern.Covers(s.Address) })
		marks, known := f.done().Replace[pattern]
		if known && !slices.ContainsFunc(covered, (*Step).Makes) {
			f.Add(ir.Warningf(ruleReplace, ir.Span{}, "%q is not replaced again, since the last apply was asked for that too", pattern).
				Helpf("to replace it once more, first apply without --replace"))
		} else if !known {
			f.checkCovered(pattern, covered)
			marks = marksIn(covered)
		}
		if done == nil {
			done = map[ir.Address][]string{}
		}
		done[pattern] = marks
	}
	return done
}

func marksIn(steps []*Step) []string {
	marks := []string{}
	for _, s := range steps {
		for _, other := range s.Others {
			marks = append(marks, other.Mark)
		}
	}
	return marks
}

func (f *forecast) checkCovered(pattern ir.Address, covered []*Step) {
	refuse := func(s *Step, why, help string) {
		f.refuse(ir.Errorf(ruleReplace, s.Node.Resource.NameSpan, "cannot replace %q: %s", s.Address, why).Helpf("%s", help))
	}
	switch {
	case len(covered) == 0:
		d := ir.Errorf(ruleReplace, ir.Span{}, "cannot replace %q: the template makes no such resource", pattern).Helpf("`hotc status` lists the addresses")
		f.refuse(suggest(f.faults, d, pattern, func(yield func(ir.Address) bool) {
			_ = slices.ContainsFunc(f.All, func(s *Step) bool { return !yield(s.Address) })
		}))
	case slices.ContainsFunc(covered, (*Step).Makes):
	case covered[0].Imported != "":
		refuse(covered[0], "an import never replaces its object", "replace it in the next apply")
	case covered[0].External:
		refuse(covered[0], "it has an external_id, so it is only read", "leave it out of --replace")
	case f.existsOnce(covered[0].Node, covered[0].Have):
		refuse(covered[0], "the cloud cannot have the same "+types.Of(covered[0].Type).Identity.Kind+" twice", "take it out of the template in one apply, and put it back in the next")
	}
}
