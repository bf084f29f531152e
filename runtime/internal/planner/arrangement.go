package planner

import (
	"cmp"

	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/fields"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime/internal/state"
)

// A resource's arrangement is its depends_on and its update_policy. An edit of those does nothing
// to it now, but orders later updates and deletes, and so must be applied like any other.
const (
	partDependsOn    = "(depends_on)"
	partUpdatePolicy = "(update_policy)"
)

// Arrange returns the arrangement of these parts, which is null if there are none.
func Arrange(dependsOn []string, updatePolicy ir.Value) (v ir.Value) {
	if len(dependsOn) > 0 {
		v = v.With(partDependsOn, fields.Strings(collect.Union(dependsOn, nil)...))
	}
	if policy := fields.Compact(updatePolicy); policy.Len() > 0 {
		v = v.With(partUpdatePolicy, policy)
	}
	return v
}

// Arrangement returns a node's. That within the library is not the user's concern.
func Arrangement(n *ir.Node) ir.Value {
	if len(n.Resource.DependsOn) == 0 && n.UpdatePolicy.IsNull() || n.Owner() != n {
		return ir.Null()
	}
	return Arrange(collect.Map(n.Resource.DependsOn, func(e *ir.Expr) string { return e.Scalar.Text() }), n.UpdatePolicy)
}

// arrangementDeltas returns how a step changes that of a resource or a stack that exists.
func (t *describer) arrangementDeltas(s *Step) []delta {
	old := cmp.Or(s.Old, s.Have)
	before, after := old.Arrangement.Value, Arrangement(s.Node)
	switch {
	case t.Delegate != nil:
		before, after = t.Delegate.Arrangements(s.Node)
	case s.Imported != "" || t.built[old.Mark] || !t.Have.Get(state.Root).Stack.Arranged:
		return nil
	}
	if before.IsNull() && after.IsNull() {
		return nil
	}
	// To follow a rename is no edit.
	formerNames := collect.Map(fields.Texts(after.Get(partDependsOn)), func(name string) string {
		if other := t.Step(s.Address.Parent().Child(name)); other != nil && other.From != "" {
			return other.From.Name()
		}
		return name
	})
	if ir.Equal(Arrange(formerNames, ir.Null()).Get(partDependsOn), before.Get(partDependsOn)) {
		before, after = before.Without(partDependsOn), after.Without(partDependsOn)
	}
	var found []delta
	for _, part := range []string{partDependsOn, partUpdatePolicy} {
		found = append(found, deltas([]ir.Value{ir.String(part)}, nil, before.Get(part), after.Get(part))...)
	}
	return found
}
