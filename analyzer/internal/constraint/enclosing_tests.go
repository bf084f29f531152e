package constraint

import (
	"slices"

	"github.com/hotc-project/hotc/internal/bind"
	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/types/heat"
	"github.com/hotc-project/hotc/ir"
)

// enclosingTests has, for the modules that were asked about, the tests under which each
// resource and each function call is used. The graph cannot tell: a test that the
// values at hand decide leaves no trace in it.
type enclosingTests map[*ir.Module]map[ir.Span][]*ir.Expr

// cover reports whether a use of m's parameter p hangs on a test of p itself. Its
// author has then seen to the values that do not fit.
func (g enclosingTests) cover(m *ir.Module, p *ir.Parameter, u use) bool {
	byPlace := collect.Cached(&g, m, func() map[ir.Span][]*ir.Expr { return testsOf(m) })
	var tests []*ir.Expr
	for step := u.value.Trail(); step != nil; step = step.Previous {
		tests = append(tests, byPlace[step.Span]...)
	}
	for n := u.node; n != nil; n = n.Stack.Parent {
		tests = append(tests, byPlace[n.Resource.NameSpan]...)
	}
	seen := map[*ir.Condition]bool{}
	return slices.ContainsFunc(tests, func(test *ir.Expr) bool { return reads(test, p, seen) })
}

func testsOf(m *ir.Module) map[ir.Span][]*ir.Expr {
	tests := map[ir.Span][]*ir.Expr{}
	var walk func(e *ir.Expr, under []*ir.Expr)
	walk = func(e *ir.Expr, under []*ir.Expr) {
		e.Walk(func(e *ir.Expr) bool {
			if e.Call() != nil && len(under) > 0 {
				tests[e.Span] = append(tests[e.Span], under...)
			}
			choice, is := e.Term.(*ir.Choice)
			if is {
				inner := append(slices.Clip(under), choice.Condition)
				walk(choice.Then, inner)
				walk(choice.Else, inner)
			}
			return !is
		})
	}
	for _, r := range m.Resources {
		own := []*ir.Expr{r.Condition}
		// A group's count is a test for its members, but not for itself.
		if count := r.Properties.Get("count"); count != nil {
			walk(r.Properties.Get(bind.MemberKey(heat.ResourceGroup)), []*ir.Expr{count})
		}
		tests[r.NameSpan] = own
		walk(r.Properties, slices.DeleteFunc(slices.Clone(own), (*ir.Expr).IsNull))
	}
	return tests
}

// reads reports whether a test, or a condition that it names, reads the parameter.
func reads(test *ir.Expr, p *ir.Parameter, seen map[*ir.Condition]bool) (found bool) {
	test.Walk(func(e *ir.Expr) bool {
		var inner []*ir.Expr
		switch t := e.Term.(type) {
		case *ir.ParameterRef:
			found = found || t.Parameter == p
		case *ir.Choice:
			inner = []*ir.Expr{t.Condition}
		case *ir.Logic:
			inner = t.Operands
		case *ir.ConditionRef:
			if c := t.Condition; c != nil && !seen[c] {
				seen[c], inner = true, []*ir.Expr{c.Body}
			}
		}
		found = found || slices.ContainsFunc(inner, func(e *ir.Expr) bool { return reads(e, p, seen) })
		_, isLogic := e.Term.(*ir.Logic)
		return !found && !isLogic
	})
	return found
}
