package eval

import (
	"slices"

	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/ir/eval/internal/implicit"
)

// A stack that cannot be copied whole may still resume its counterpart, if the two have the same
// conditions and the same kinds of nodes. It then takes from there each resource, condition and output
// whose text is the same and names no parameter that has changed, if the nodes in its trace answer as they did.

// canResume is asked once the nodes have their types.
func (s *Stack) canResume() bool {
	old := s.earlier
	if old == nil || s.inLibrary() || old.first != s.first || slices.ContainsFunc(s.notes, isLookOutside) {
		return false
	}
	a, b := old.module, s.module
	if a.version != b.version || a.isIncomplete() != b.isIncomplete() || !s.hasSameFacade() ||
		!slices.EqualFunc(a.Parameters, b.Parameters, func(o, p *ir.Parameter) bool { return o.Name == p.Name }) {
		return false
	}
	isAlike := func(o, n *node) bool {
		return s.run.since.isMoved(o.Resource.NameSpan, n.Resource.NameSpan) && hasSameInterface(o, n) &&
			s.isSame(o.Resource.Condition, n.Resource.Condition) && s.isSame(o.Resource.ExternalID, n.Resource.ExternalID)
	}
	s.changed = s.changedParameters()
	return (s.changed == nil || !slices.ContainsFunc(b.Calls, computesParameterName)) && s.isSame(a.Mappings, b.Mappings) &&
		slices.EqualFunc(a.Conditions, b.Conditions, func(o, c *ir.Condition) bool { return o.Name == c.Name && s.isSame(o.Body, c.Body) }) &&
		slices.EqualFunc(old.order, s.order, isAlike)
}

// isLookOutside is true where a condition has read another stack's node. It may then come out otherwise
// with the same text and parameters.
func isLookOutside(n note) bool {
	_, is := n.(lookedAt)
	return is
}

// changedParameters returns those that have another declaration or another value than in the counterpart.
func (s *Stack) changedParameters() (changed map[string]bool) {
	before, now := s.earlier.record.Parameters.Entries(), s.record.Parameters.Entries()
	for i, p := range s.module.Parameters {
		old := s.earlier.module.Parameters[i]
		if !s.run.since.isMoved(old.NameSpan, p.NameSpan) || !s.isSame(old.Body, p.Body) || !s.run.mover.Matches(before[i].Value, now[i].Value) {
			collect.Put(&changed, p.Name, true)
		}
	}
	return changed
}

func computesParameterName(call *ir.Expr) bool {
	ref, is := call.Term.(*ir.ParameterRef)
	return is && ref.Name.Kind != ir.ScalarExpr
}

// hasSameInterface compares what can be read of a node before it has values.
func hasSameInterface(old, n *node) bool {
	if old.name() != n.name() || old.kind != n.kind || old.Exists != n.Exists {
		return false
	}
	a, b := old.Provider, n.Provider
	return a == b || a != nil && b != nil && a.File.Name() == b.File.Name() && a.Broken == b.Broken && a.Partial == b.Partial &&
		slices.EqualFunc(a.Outputs, b.Outputs, func(x, y *ir.Output) bool { return x.Name == y.Name })
}

// isSame reports whether an expression of the counterpart is now the other, in all its parts
// and places, and has no word in it that names a changed parameter.
func (s *Stack) isSame(old, now *ir.Expr) bool {
	if old == now && s.changed == nil || old == nil || now == nil {
		return old == now
	}
	isSamePlace := s.run.since.isMoved
	return old.Kind == now.Kind && old.Scalar == now.Scalar && !s.changed[now.Scalar.Text()] && isSamePlace(old.Span, now.Span) &&
		slices.EqualFunc(old.Items, now.Items, s.isSame) &&
		slices.EqualFunc(old.Pairs, now.Pairs, func(a, b ir.Pair) bool {
			return a.Key == b.Key && isSamePlace(a.KeySpan, b.KeySpan) && s.isSame(a.Value, b.Value)
		})
}

// repeat does again what a piece of work did besides giving its result, and returns its new trace.
// It does nothing and returns nil if that work might now go otherwise.
func (s *Stack) repeat(t *trace) *trace {
	r := s.run
	differs := func(seen sighting) bool {
		n := s.named(seen.name)
		return n.sighting() != seen || n.resolved && !r.answersAsBefore(s.earlier.named(seen.name), n)
	}
	if t == nil || !r.budget.allows(s.earlier.cost) || slices.ContainsFunc(t.nodes, differs) || !s.wouldLearn(t.notes, nil) {
		return nil
	}
	r.budget.spend(t.cost)
	for _, key := range t.conditions {
		s.decision(s.module.conditions[key.name], key.noValues)
	}
	t = (&copier{run: r}).trace(t)
	for _, n := range t.notes {
		r.do(n)
	}
	s.resumed++
	return t
}

// answersAsBefore compares what get_resource and get_attr can learn of a node that is resolved.
func (r *run) answersAsBefore(old, n *node) bool {
	if n.isCompared {
		return n.isAsBefore
	}
	n.isCompared = true
	switch a, b := old.child, n.child; {
	case !hasSameInterface(old, n) || (a == nil) != (b == nil) || n.traits().Heat.Template != "":
	case n.Provider != nil:
		n.isAsBefore = b == nil || b.isCopy || r.hasSameOutputs(a, b)
	default:
		n.isAsBefore = r.mover.Matches(old.Given, n.Given) && r.mover.Matches(old.Properties, n.Properties) && (b == nil || r.hasSameMembers(a, b))
	}
	return n.isAsBefore
}

func (r *run) hasSameOutputs(old, s *Stack) bool {
	return !slices.ContainsFunc(s.module.Outputs, func(o *ir.Output) bool {
		a, b := old.output(o.Name), s.output(o.Name)
		return a.isSound() != b.isSound() || !r.mover.Matches(a.value, b.value)
	})
}

func (r *run) hasSameMembers(old, s *Stack) bool {
	return old.record.Symbolic == s.record.Symbolic && r.mover.Matches(old.record.Size, s.record.Size) &&
		slices.Equal(old.removed, s.removed) && slices.EqualFunc(old.order, s.order, r.answersAsBefore)
}

// isAsWritten reports whether the node's counterpart has the same text. The values of an absent node
// have the types of the parameters in them, so for it that must hold of the whole template.
func (n *node) isAsWritten() bool {
	s := n.stack
	return s.resumes && (n.Guard.Truth() != ir.No || s.earlier.module.File == s.module.File) &&
		len(n.Resource.Faults) == 0 && s.isSame(s.earlier.named(n.name()).Resource.Body, n.Resource.Body)
}

// resumeLink gives the node the edges that its counterpart has found in its properties and metadata.
func (n *node) resumeLink() bool {
	s := n.stack
	if !n.isSame || implicit.Reads(n.takenFor()) {
		return false
	}
	old, c := s.earlier.named(n.name()), copier{run: s.run}
	if n.linked = s.repeat(old.linked); n.linked == nil {
		return false
	}
	n.Edges = slices.Grow(n.Edges, len(old.Edges))
	for _, e := range old.Edges {
		if e.Reason == ir.UsesReference || e.Reason == ir.UsesAttribute {
			n.Edges = append(n.Edges, c.edge(e, s))
		}
	}
	n.Omissions = collect.Map(old.Omissions, func(o ir.Omission) ir.Omission { return ir.Omission{Span: c.span(o.Span), Happens: o.Happens} })
	return true
}

// resumeValues gives the node those of its counterpart.
func (n *node) resumeValues() bool {
	s := n.stack
	if !n.isSame {
		return false
	}
	old, move := s.earlier.named(n.name()), s.run.mover.Move
	if old.Provider != n.Provider {
		return false
	}
	if n.computed = s.repeat(old.computed); n.computed == nil {
		return false
	}
	n.Given, n.Properties, n.Metadata, n.UpdatePolicy = move(old.Given), move(old.Properties), move(old.Metadata), move(old.UpdatePolicy)
	n.Schema, n.DeletionPolicy, n.early = old.Schema, old.DeletionPolicy, nil
	return true
}

// resumeDecision returns the guard that a condition has in the counterpart, if it still holds.
func (s *Stack) resumeDecision(key decisionKey) (_ *ir.Guard, isTaken bool) {
	if !s.resumes {
		return nil, false
	}
	old := s.earlier.decisions[key]
	if old == nil || s.repeat(old.trace) == nil {
		return nil, false
	}
	return old.guard, true
}

// resumeOutput gives an output the value of its counterpart.
func (s *Stack) resumeOutput(o *ir.Output, out *output) bool {
	if !s.resumes {
		return false
	}
	if before := s.earlier.module.outputs[o.Name]; before == nil || !s.isSame(before.Body, o.Body) {
		return false
	}
	old := s.earlier.output(o.Name)
	if out.trace = s.repeat(old.trace); out.trace == nil {
		return false
	}
	out.unit, out.value = faultless, s.run.mover.Move(old.value)
	return true
}
