package eval

import (
	"errors"
	"slices"
	"strconv"

	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/function"
	"github.com/hotc-project/hotc/internal/phrase"
	"github.com/hotc-project/hotc/internal/query"
	"github.com/hotc-project/hotc/internal/rulename"
	"github.com/hotc-project/hotc/ir"
)

// A selector is hosted_on: {where: CEL}. It stands for get_resource of the one
// server in the same template of which the expression is true.
//
// It is decided before any node of its stack is resolved, and sees nothing of the
// cloud. So it gives the same server at build, in a preview and at apply, and
// gives it in time to be an edge.
type selector struct {
	decided bool
	server  *node // nil if there is a fault, or if a parameter is still unknown
	faults  []ir.Diagnostic
}

const selectorKey = "where"

// findSelectors notes the selectors of the stack's library configs.
func (s *Stack) findSelectors() {
	for _, n := range s.order {
		if !n.isHostable() {
			continue
		}
		n.Resource.Properties.Get(hostedOn).Walk(func(e *ir.Expr) bool {
			if len(e.Pairs) != 1 || e.Pairs[0].Key != selectorKey {
				return true
			}
			collect.Put(&s.selectors, e, &selector{})
			return false
		})
	}
}

// selected evaluates a selector.
func (f frame) selected(e *ir.Expr, sel *selector) ir.Value {
	unknown := ir.Unknown(ir.StringType.Plain()).At(e.Span)
	f.stack.run.trace.spoil()
	if f.unit.sawNode = true; f.mode == noValues || f.offline {
		return unknown
	}
	if !sel.decided {
		sel.decided = true
		sel.server, sel.faults = f.stack.selectServer(e.Pairs[0].Value)
		if sel.server != nil {
			collect.Put(&f.stack.record.Selections, e, sel.server.Node)
		}
	}
	switch {
	case len(sel.faults) > 0:
		f.failAll(sel.faults)
		return ir.Poison()
	case sel.server == nil:
		return unknown
	}
	f.link(sel.server, ir.UsesReference, e.Span, "")
	return f.reference(sel.server).Via(e.Span, nil)
}

// offline returns a frame in which every resource is unknown, whatever the view.
func (s *Stack) offline() frame {
	f := s.frame(s.address(), actual, function.Ignored)
	f.offline, f.unit.quiet = true, true
	return f
}

func (s *Stack) selectServer(where *ir.Expr) (*node, []ir.Diagnostic) {
	f := s.offline()
	text := f.value(where)
	switch {
	case text.IsPoisoned():
		return nil, errorsOf(f.unit.faults)
	case text.IsHole():
		return nil, s.undecided(where.Span, nil)
	case text.Kind() != ir.StringKind || text.IsSecret():
		return nil, []ir.Diagnostic{ir.Errorf(rulename.HostedOn, where.Span, "where takes a CEL expression as a string that is no secret, not %s", describe(text))}
	}
	candidates := s.candidates()
	q, faults := query.Compile(text.Text(), where.Span, candidates.schemas...)
	if q == nil {
		for i := range faults {
			faults[i].Rule = rulename.HostedOn
		}
		return nil, faults
	}
	var matches, open []*ir.Node
	var failure error
	for _, server := range candidates.nodes {
		answer := q.Ask(server, candidates.scope)
		switch truth := min(answer.Truth, server.Guard.Truth()); {
		case !s.run.step(where.Span):
			return nil, nil
		case errors.Is(answer.Err, query.ErrCost):
			return nil, []ir.Diagnostic{ir.Errorf(rulename.HostedOn, where.Span, "the selector is too costly: %v", answer.Err)}
		case answer.Err != nil: // as on a server whose metadata lacks the key
			failure = answer.Err
		case truth == ir.No:
		case truth == ir.Maybe || s.nodeOf(server).opaque():
			open = append(open, server)
		default:
			matches = append(matches, server)
		}
	}
	server, faults := s.onlyMatch(where.Span, matches, open)
	if len(faults) > 0 && len(matches) == 0 && failure != nil {
		faults[0].Label = "it fails on at least one: " + failure.Error()
	}
	return server, faults
}

func (s *Stack) onlyMatch(at ir.Span, matches, open []*ir.Node) (*node, []ir.Diagnostic) {
	var d ir.Diagnostic
	switch all := s.candidates().nodes; {
	case len(matches) > 1:
		d = withServers(ir.Errorf(rulename.HostedOn, at, "the selector matches %d servers: %s", len(matches), serverNames(matches)), matches, "it matches")
		d = d.Helpf("narrow it until it matches exactly one")
	case len(open) > 0 || s.module.isIncomplete():
		return nil, s.undecided(at, open)
	case len(matches) == 1:
		return s.nodeOf(matches[0]), nil
	case len(all) == 0:
		d = ir.Errorf(rulename.HostedOn, at, "the selector matches no server, since this template declares none")
		d = d.Helpf("a selector does not look into groups or other templates: pass such a server by reference")
	default:
		d = withServers(ir.Errorf(rulename.HostedOn, at, "the selector matches no server; the candidates are %s", serverNames(all)), all, "it does not match")
		d = d.Helpf("widen it until it matches exactly one")
	}
	return nil, []ir.Diagnostic{d}
}

// undecided is no fault while a value that is still to come may decide the selector.
func (s *Stack) undecided(at ir.Span, open []*ir.Node) []ir.Diagnostic {
	isOpaque := func(n *ir.Node) bool { return s.nodeOf(n).opaque() }
	if !s.record.Parameters.IsKnown() || s.module.isIncomplete() || slices.ContainsFunc(open, isOpaque) {
		return nil
	}
	d := withServers(ir.Errorf(rulename.HostedOn, at, "the selector cannot be decided before the stack is made"), open, "whether it matches is not known")
	return []ir.Diagnostic{d.Helpf("select by what is written in the template or given as a parameter, such as name, flavor or metadata")}
}

func errorsOf(faults []ir.Diagnostic) []ir.Diagnostic {
	for i := range faults {
		faults[i].Severity = ir.Error
	}
	return faults
}

func serverNames(servers []*ir.Node) string {
	return phrase.List(collect.Map(servers, func(n *ir.Node) string { return strconv.Quote(n.Resource.Name) }))
}

func withServers(d ir.Diagnostic, servers []*ir.Node, note string) ir.Diagnostic {
	const shown = 8
	for _, n := range servers[:min(shown, len(servers))] {
		d = d.Also(n.Resource.NameSpan, "%s", note)
	}
	return d
}
