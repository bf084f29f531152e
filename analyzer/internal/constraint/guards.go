package constraint

import (
	"slices"

	"github.com/hotc-project/hotc/ir"
)

// guards has, for the modules that were asked about, the tests under which each
// resource and each function call is used. The graph cannot tell: a test that the
// values at hand decide leaves no trace in it.
type guards map[*ir.Module]map[ir.Span][]*ir.Expr

// cover reports whether a use of m's parameter p hangs on a test of p itself. Its
// author has then seen to the values that do not fit.
func (g guards) cover(m *ir.Module, p *ir.Parameter, u use) bool {
	if g[m] == nil {
		g[m] = testsOf(m)
	}
	var tests []*ir.Expr
	for step := u.value.Trail(); step != nil; step = step.Previous {
		tests = append(tests, g[m][step.Span]...)
	}
	for n := u.node; n != nil; n = n.Stack.Parent {
		tests = append(tests, g[m][n.Resource.NameSpan]...)
	}
	seen := map[*ir.Condition]bool{}
	return slices.ContainsFunc(tests, func(test *ir.Expr) bool { return mentions(m, test, p.Name, seen) })
}

func testsOf(m *ir.Module) map[ir.Span][]*ir.Expr {
	tests := map[ir.Span][]*ir.Expr{}
	var walk func(e *ir.Expr, under []*ir.Expr)
	walk = func(e *ir.Expr, under []*ir.Expr) {
		e.Walk(func(e *ir.Expr) bool {
			if len(e.Pairs) != 1 {
				return true
			}
			if len(under) > 0 {
				tests[e.Span] = append(tests[e.Span], under...)
			}
			call := e.Pairs[0]
			if call.Key != "if" && call.Key != "Fn::If" || call.Value == nil || len(call.Value.Items) == 0 {
				return true
			}
			for _, branch := range call.Value.Items[1:] {
				walk(branch, append(slices.Clip(under), call.Value.Items[0]))
			}
			return false
		})
	}
	for _, r := range m.Resources {
		own := []*ir.Expr{r.Condition}
		// A group's count is a test for its members, but not for itself.
		if count := r.Properties.Get("count"); count != nil {
			walk(r.Properties.Get("resource_def"), []*ir.Expr{count})
		}
		tests[r.NameSpan] = own
		walk(r.Properties, slices.DeleteFunc(slices.Clone(own), (*ir.Expr).IsNull))
	}
	return tests
}

// mentions reports whether a test, or a condition that it names, has the name in it.
func mentions(m *ir.Module, test *ir.Expr, name string, seen map[*ir.Condition]bool) (found bool) {
	test.Walk(func(e *ir.Expr) bool {
		for _, pair := range e.Pairs {
			if pair.Key == "get_param" || pair.Key == "Ref" {
				read := pair.Value.Data()
				found = found || read.Text() == name || read.Kind() == ir.ListKind && read.Len() > 0 && read.Items()[0].Text() == name
			}
		}
		if text, isText := e.Text(); isText && !found {
			if c := m.Condition(text); c != nil && !seen[c] {
				seen[c] = true
				found = mentions(m, c.Body, name, seen)
			}
		}
		return !found
	})
	return found
}
