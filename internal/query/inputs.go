package query

import (
	"maps"
	"slices"
	"strings"

	"cel.dev/cel-go/common/ast"

	"github.com/hotc-project/hotc/internal/collect"
)

// inputs are what a part of an expression reads from outside itself.
type inputs struct {
	// paths start with a variable that differs from one evaluation to the next, and go on with the names after its dots.
	paths [][]string
	// scans is set if it reads what is the same for all nodes, such as resources.
	scans bool
}

func (in inputs) has(variable string) bool {
	return slices.ContainsFunc(in.paths, func(path []string) bool { return path[0] == variable })
}

func (in inputs) hasOnly(variable string) bool {
	return !slices.ContainsFunc(in.paths, func(path []string) bool { return path[0] != variable })
}

// inputsOf returns those of each part of an expression, by its id. It returns nil for one that
// gets round a loop's variable with a leading dot.
func inputsOf(checked *ast.AST) map[int64]inputs {
	all := map[int64]inputs{}
	for _, e := range ast.MatchDescendants(ast.NavigateAST(checked), ast.KindMatcher(ast.IdentKind)) {
		name := e.AsIdent()
		if strings.HasPrefix(name, ".") {
			return nil
		}
		parts, isBound := partsThatRead(e)
		isFixed := !isBound && name != "resource" && name != "properties"
		for _, id := range parts {
			in := all[id]
			if isFixed {
				in.scans = in.scans || slices.Contains([]string{"resources", "changes", "outputs"}, name)
			} else {
				in.paths = append(in.paths, append([]string{name}, selected(e)...))
			}
			all[id] = in
		}
	}
	for _, id := range slices.Collect(maps.Keys(all)) {
		all[id] = inputs{collect.Distinct(all[id].paths, func(path []string) string { return strings.Join(path, ".") }), all[id].scans}
	}
	return all
}

// partsThatRead returns a variable and the parts around it, up to the loop that binds it, if one does.
func partsThatRead(variable ast.NavigableExpr) (ids []int64, isBound bool) {
	name := variable.AsIdent()
	for e := variable; ; {
		ids = append(ids, e.ID())
		parent, ok := e.Parent()
		if !ok {
			return ids, false
		}
		if parent.Kind() == ast.ComprehensionKind {
			if loop := parent.AsComprehension(); loop.IterRange().ID() != e.ID() && (name == loop.IterVar() || name == loop.AccuVar()) {
				return ids, true
			}
		}
		e = parent
	}
}

// selected returns the names that follow an expression after dots.
func selected(e ast.NavigableExpr) (names []string) {
	for parent, ok := e.Parent(); ok && parent.Kind() == ast.SelectKind; parent, ok = parent.Parent() {
		names = append(names, parent.AsSelect().FieldName())
	}
	return names
}
