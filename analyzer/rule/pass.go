package rule

import (
	"iter"

	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/inspect"
	"github.com/hotc-project/hotc/internal/schemas"
	"github.com/hotc-project/hotc/ir"
)

// A Pass is one rule's run over one subject.
type Pass struct {
	Subject

	rule    *Rule
	session *session
}

// Report records a finding about a node, under the rule's name and at no more
// than its severity. If the node is not certain to exist, neither is the failure,
// and the finding is a warning at most. n is nil for a finding that
// hangs on no node. A finding without a place is put at the node's name. One in
// the provider library is moved to the user's line, or dropped if it has no node.
//
// Findings with the same place and message show once. So name a resource as its
// template does, not by address, or each member of a group gives its own.
func (p *Pass) Report(n *ir.Node, d ir.Diagnostic) {
	d.Rule = p.rule.Name
	d = d.AtMost(p.rule.Severity)
	if n != nil {
		d.Span = n.UsersPlace(d.Span).Or(n.Resource.NameSpan)
		if n.Exists != ir.Yes {
			d = d.AtMost(ir.Warning)
		}
	}
	if !ir.InLibrary(d.Span.File) {
		p.session.findings = collect.Push(p.session.findings, inspect.WithoutLibrary(d))
	}
}

// Findingf returns a diagnostic with the rule's name and severity, to be
// completed and given to Report.
func (p *Pass) Findingf(span ir.Span, format string, args ...any) ir.Diagnostic {
	return ir.Errorf(p.rule.Name, span, format, args...).AtMost(p.rule.Severity)
}

// Nodes yields the nodes of these catalog types that may exist, at any depth,
// type by type. It uses an index, so a rule pays only for what it asks about.
// A temporary server counts as a Nova server, and only as that.
func (p *Pass) Nodes(types ...string) iter.Seq[*ir.Node] {
	return func(yield func(*ir.Node) bool) {
		index := byType.Of(p)
		for _, name := range types {
			for _, n := range index[name] {
				if !yield(n) {
					return
				}
			}
		}
	}
}

var byType = Fact[map[string][]*ir.Node]{Compute: func(p *Pass) map[string][]*ir.Node {
	index := map[string][]*ir.Node{}
	for n := range p.Graph.Nodes() {
		if base := schemas.Base(n.Type); base != "" {
			index[base] = collect.Push(index[base], n)
		}
	}
	return index
}}

// A Fact is something that several rules derive from a subject, such as the
// server of each deployment. Declare it as a package variable.
type Fact[T any] struct {
	// Compute may ask for other facts. It must not report, since it runs in the
	// pass of whichever rule asks first.
	Compute func(*Pass) T
}

// Of returns the fact, which is computed once for each subject.
func (f *Fact[T]) Of(p *Pass) T {
	value, ok := p.session.facts[f].(T)
	if !ok {
		value = f.Compute(p)
		p.session.facts[f] = value
	}
	return value
}
