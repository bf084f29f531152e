package bind

import (
	"slices"

	"github.com/hotc-project/hotc/ir"
)

// AlwaysGiven returns a test for the parameters of nested templates that never fall back to their default, whatever
// the values: parameter_defaults replaces it, or each resource that can be of that template sets the property.
func AlwaysGiven(program *ir.Program) func(*ir.Module, *ir.Parameter) bool {
	t, replaced := &tracer{program: program, seen: map[step]bool{}}, ir.ByName(program.Environment.Defaults)
	return func(m *ir.Module, p *ir.Parameter) bool {
		if b := replaced[p.Name]; b != nil && !b.Value.IsNull() {
			return true
		}
		return !program.Secrets.InTexts && // any text may then be a template that uses this one
			!slices.ContainsFunc(t.usersOf(m), func(u user) bool { return u.Properties.Call() != nil || mayBeNull(u.Properties.Get(p.Name)) })
	}
}

func mayBeNull(e *ir.Expr) bool {
	if e.IsNull() {
		return true
	}
	switch term := e.Term.(type) {
	case nil, *ir.FileRef:
		return false
	case *ir.ParameterRef:
		return term.Parameter == nil || len(term.Path) > 0
	}
	return true
}
