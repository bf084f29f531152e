package eval

import (
	"slices"

	"github.com/hotc-project/hotc/internal/bind"
	"github.com/hotc-project/hotc/internal/conform"
	"github.com/hotc-project/hotc/internal/function"
	"github.com/hotc-project/hotc/internal/rulename"
	"github.com/hotc-project/hotc/ir"
)

// expandProvider makes the stack of a provider template.
func (n *node) expandProvider(f frame) {
	r := n.stack.run
	switch {
	case n.Provider.Broken:
		f.failAll(n.Provider.Faults)
		return
	case n.Exists == ir.No && r.isReached(n.Provider):
		return // with no values, there is nothing more to find in it
	case n.Exists == ir.Maybe && isInside(n.Node, n.Provider):
		return // a recursion that an unknown ends
	case !n.mayNest(f):
		return
	}
	arguments, faults := conform.ProviderArguments(n.Provider, r.module(n.Provider).asProperties(), n.checked())
	for _, fault := range faults {
		f.fail(function.Evaluated, n.propertyFault(fault, n.Resource.Properties))
	}
	child := r.newStack(n, n.Provider, n.stack.registry.Enter(n.name(), n.via(), n.Provider))
	child.bind(func(p *ir.Parameter) (ir.Value, bool) {
		v, given := arguments.Lookup(p.Name)
		if n.Exists == ir.No || arguments.IsHole() {
			return unknownParameter(p).At(n.Resource.NameSpan), true
		}
		return v, given
	})
	if !r.building() { // a check does that when it completes the stack, if it has to
		child.declare()
	}
}

// via returns the mapping that made the node a provider template, or nil.
func (n *node) via() *ir.Mapping { return bind.Result{Chain: n.Mappings}.Last() }

// hideArguments marks what goes to a hidden parameter, before any message can show it.
func (n *node) hideArguments() {
	inside := n.stack.run.module(n.Provider)
	for _, e := range n.Given.Entries() {
		if p := inside.parameters[e.Key]; p != nil && p.Hidden {
			n.Given = n.Given.With(e.Key, e.Value.Secret())
		}
	}
}

// mayComeLater reports whether a provider's missing parameter is likely to be
// bound at apply, like a root parameter with no value. That is so below the root,
// where Heat's validation does not ask for it, if it is a secret or if the
// template takes its other values from parameter_defaults too.
func (n *node) mayComeLater(field *ir.Field) bool {
	r := n.stack.run
	if n.Stack.Parent == nil || r.options.RequireValues {
		return false
	}
	return slices.ContainsFunc(n.Provider.Parameters, func(p *ir.Parameter) bool {
		return p.Name == field.Name && p.Hidden || r.defaultFor(p.Name) != nil
	})
}

func isInside(n *ir.Node, m *ir.Module) bool {
	return n != nil && (n.Stack.Module == m || isInside(n.Stack.Parent, m))
}

// mayNest checks the depth of the stack that the node is about to make.
func (n *node) mayNest(f frame) bool {
	r, depth, level := n.stack.run, n.stack.depth+1, n.stack.level+1
	if limit := stated(r.limits.NestedDepth); limit > 0 && level == limit+1 && n.template == nil {
		d := ir.Errorf(rulename.Limit, n.Resource.TypeSpan, "stacks are nested %d deep here, and the target allows %d", level, limit)
		f.fail(function.Evaluated, d.Helpf("a group counts as a level, and so does its members' template"))
	}
	switch {
	case depth <= maxNesting:
		return true
	case n.Provider != nil && isInside(n.Node, n.Provider):
		r.budget.spent = true
		r.add(n.withMappings(ir.Errorf(ruleCycle, n.Resource.TypeSpan, "%s includes itself without end", n.templateName())), "")
	default:
		r.refuse(n.Resource.TypeSpan, "stacks are nested more than %d deep, which is hotc's limit", maxNesting)
	}
	return false
}

// checkResourceCount holds a root stack, with all that is nested in it, to the target's limit.
func (s *Stack) checkResourceCount() {
	if limit := stated(s.run.limits.Resources); limit > 0 && s.isRoot() {
		if n := s.nodeBeyond(new(limit)); n != nil {
			s.run.add(ir.Errorf(rulename.Limit, n.Resource.NameSpan, "the stack has more than the %d resources that the target allows", limit), "")
		}
	}
}

// nodeBeyond takes the nodes that are sure to exist from what is left, and returns the first for which there is none.
func (s *Stack) nodeBeyond(left *int) *node {
	for _, n := range s.order {
		if n.Exists != ir.Yes {
			continue
		}
		if *left--; *left < 0 {
			return n
		}
		if n.child != nil && !n.child.isRoot() {
			if beyond := n.child.nodeBeyond(left); beyond != nil {
				return beyond
			}
		}
	}
	return nil
}
