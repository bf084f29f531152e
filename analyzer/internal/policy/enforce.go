package policy

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/hotc-project/hotc/analyzer/rule"
	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/query"
	"github.com/hotc-project/hotc/ir"
)

// A policy that relates each resource to every other by more than equality is quadratic.
// This bounds all of its answers together, in the units of query.Answer.Cost. It grows with the stack.
const baseBudget = 10_000_000

func (p *policy) enforce(pass *rule.Pass, final bool) {
	if p.query == nil {
		return
	}
	scope := query.NewScope(pass.Graph.Root)
	var budget, spent uint64 = baseBudget, 0
	for range pass.Graph.Nodes() {
		budget += 2 * query.StepsPerResource // once to be looked through, and once to be asked
	}
	// The members of a group break a policy together, though their values differ.
	type site struct {
		use, origin ir.Span
		exists      ir.Truth
	}
	reported := map[site]bool{}
	for _, n := range p.nodes {
		answer := p.query.Ask(n, scope)
		if spent += answer.Cost; spent > budget || errors.Is(answer.Err, query.ErrCost) {
			d := pass.Findingf(p.Require.Span, "policy %q takes too many steps, so it could not be checked", p.Name.Value)
			pass.Report(nil, d.Helpf("narrow its match, or take one loop over resources out of another"))
			return
		}
		if answer.Truth == ir.Yes || answer.Truth == ir.Maybe && !final {
			continue
		}
		d := p.finding(n, answer)
		if collect.IsNew(reported, site{d.Span, answer.Value.Origin(), n.Exists}) {
			pass.Report(n, d)
		}
	}
}

// finding words an answer other than Yes.
func (p *policy) finding(n *ir.Node, answer query.Answer) ir.Diagnostic {
	message := cmp.Or(strings.TrimSpace(p.Message.Value), fmt.Sprintf("the resource breaks policy %q", p.Name.Value))
	d := ir.Errorf("", place(n, answer.Path), "%s%s", message, evidence(answer))
	switch {
	case answer.Truth == ir.Maybe:
		d = ir.Warningf("", n.Resource.NameSpan, "policy %q may go unchecked here, since it hangs on what is known only later in the run", p.Name.Value)
	case answer.Err != nil:
		d.Message = fmt.Sprintf("%s (%v)", message, answer.Err)
		d.Help = "a policy that fails counts as broken; where a key may be missing, test it with has() first"
	}
	if origin := answer.Value.Origin(); answer.Truth == ir.No && !d.Span.Contains(origin) && !origin.Contains(d.Span) {
		d = d.Also(origin, "the value is set here")
	}
	return d.Also(p.Require.Span, "required by this policy")
}

func place(n *ir.Node, path []string) ir.Span {
	switch {
	case len(path) == 0:
		return n.Resource.NameSpan
	case path[0] == "properties":
		return n.Place(path[1:]...)
	}
	return n.Resource.Metadata.Get(path[1:]...).Place().Or(n.Resource.Metadata.Place()).Or(n.Resource.NameSpan)
}

// evidence says what the policy read last.
func evidence(answer query.Answer) string {
	if len(answer.Path) < 2 || !answer.Value.IsKnown() {
		return ""
	}
	name := strings.TrimPrefix(strings.Join(answer.Path, "."), "properties.")
	if answer.Value.IsNull() {
		return fmt.Sprintf(" (%s is not set)", name)
	}
	return fmt.Sprintf(" (%s is %v)", name, answer.Value)
}
