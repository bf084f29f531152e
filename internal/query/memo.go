package query

import (
	"fmt"
	"strings"

	"cel.dev/cel-go/common/ast"

	"github.com/hotc-project/hotc/internal/inspect"
	"github.com/hotc-project/hotc/ir"
)

// An expression that goes through resources costs as much as the stack is large,
// and a policy asks it of each resource. But nodes that agree in all that it can
// read of them get the same answer, so a scope keeps those that it has seen.

// A question is a query with all that its answer depends on within one scope.
type question struct {
	query  *Query
	schema *ir.Type // gives the empty values of what is not set
	inputs string
}

// inputsOf returns the paths into resource that an expression can read, and
// whether it reads resources. A loop's variable that hides one of the names adds a
// path that is not needed, which costs only sharing.
func inputsOf(checked *ast.AST) (paths [][]string, scans bool) {
	for _, e := range ast.MatchDescendants(ast.NavigateAST(checked), ast.KindMatcher(ast.IdentKind)) {
		switch strings.TrimPrefix(e.AsIdent(), ".") {
		case "resources":
			scans = true
		case "resource":
			paths = append(paths, selected(e))
		case "properties":
			paths = append(paths, append([]string{"properties"}, selected(e)...))
		}
	}
	return paths, scans
}

// selected returns the names that follow an expression after dots.
func selected(e ast.NavigableExpr) (names []string) {
	for parent, ok := e.Parent(); ok && parent.Kind() == ast.SelectKind; parent, ok = parent.Parent() {
		names = append(names, parent.AsSelect().FieldName())
	}
	return names
}

// question reports false if the answer for a node, as describe gives it, is not
// to be shared. Secrets and holes change an answer by more than their text.
func (q *Query) question(node ir.Value, schema *ir.Type) (question, bool) {
	var inputs strings.Builder
	for _, path := range q.inputs {
		v, found := node, true
		for ; found && len(path) > 0 && v.Kind() == ir.MapKind; path = path[1:] {
			v, found = v.Lookup(path[0])
		}
		if !v.IsKnown() || v.IsSecret() || !found && node.IsSecret() {
			return question{}, false
		}
		fmt.Fprintln(&inputs, found, len(path), v.PythonJSON())
	}
	return question{q, schema, inputs.String()}, true
}

// recall returns the answer of an earlier node that agrees with n, or else asks.
func (s *Scope) recall(q *Query, n *ir.Node) Answer {
	node := describe(n)
	key, shared := q.question(node, n.Schema)
	if !shared {
		return q.evaluate(n, s)
	}
	if earlier, ok := s.answers.Load(key); ok {
		answer := earlier.(Answer)
		if answer.Cost = 1; answer.Path != nil {
			answer.Value = inspect.At(node, answer.Path) // n's own value has its own origin
		}
		return answer
	}
	answer := q.evaluate(n, s)
	s.answers.Store(key, answer)
	return answer
}
