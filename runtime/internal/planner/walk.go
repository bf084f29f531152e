package planner

import (
	"github.com/hotc-project/hotc/internal/types"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/ir/eval"
	"github.com/hotc-project/hotc/runtime"
	"github.com/hotc-project/hotc/runtime/internal/state"
)

// A forecast is one walk over the program. It is the evaluator's view of the
// resources, in which whatever a step may alter is unknown.
type forecast struct {
	*Planner
	*Plan

	stack     *eval.Stack           // the root; nil for a destroy
	inOutputs bool                  // the root's outputs are being evaluated
	describer *describer            // what masked the entries
	claimed   map[string]bool       // the marks that steps go on with
	marks     map[ir.Address]string // of the stacks that exist
	unsized   *Step                 // the group whose new members are being looked at, or nil
	anyMember []entry               // what such members are made of
	renames   map[string]*Step      // see renamed
}

func newForecast(p *Planner) *forecast {
	return &forecast{Planner: p, Plan: &Plan{planner: p}, claimed: map[string]bool{}, marks: map[ir.Address]string{}}
}

// Step returns the step that has been decided on for an address, or nil.
func (f *forecast) Step(address ir.Address) *Step { return f.Planner.Step(address) }

// run reports whether the program could be evaluated.
func (f *forecast) run() bool {
	root := f.Have.Get(state.Root)
	if root != nil {
		f.marks[""] = state.Root
	}
	if f.Program != nil {
		stack, faults := eval.Start(f.Program, f.Options, f)
		if f.evaluated(faults); f.broken {
			return false
		}
		f.checkParameters(root, stack.Instance())
		f.walk(stack, stack.Nodes())
		f.stack, f.isNew = stack, root == nil
		if f.isNew {
			outputs, _ := stack.Outputs()
			f.HoldsSecrets = f.HoldsSecrets || outputs.IsSecret()
		}
	}
	if !f.broken {
		f.sweep(state.Root, nil)
	}
	return !f.broken
}

// evaluated takes in the evaluator's faults.
func (f *forecast) evaluated(faults []ir.Diagnostic) {
	if !f.Lenient {
		f.faults, f.broken = append(f.faults, faults...), f.broken || ir.HasErrors(faults)
	}
}

// walk visits each node after those that it waits for.
func (f *forecast) walk(stack *eval.Stack, nodes []*ir.Node) {
	InOrder(nodes, func(n *ir.Node) {
		if f.Err() == nil {
			f.visit(stack, n)
		}
	}, func(cycle ir.Diagnostic) { f.evaluated([]ir.Diagnostic{cycle}) })
}

// KeepsSecret reports whether a resource generates a secret, which its record then holds.
func KeepsSecret(typeName string, properties ir.Value) bool {
	keeps := types.Of(typeName).KeepsSecret
	return keeps != nil && keeps(properties)
}

func (f *forecast) visit(stack *eval.Stack, n *ir.Node) {
	child, faults := stack.Resolve(n)
	f.HoldsSecrets = f.HoldsSecrets || n.Properties.IsSecret() || n.Metadata.IsSecret() || KeepsSecret(n.Type, n.Properties)
	if f.unsized != nil {
		f.visitAnyMember(n, child)
		return
	}
	if f.evaluated(faults); f.Admit != nil {
		f.faults = append(f.faults, f.Admit(n)...)
	}
	var s *Step
	if child != nil {
		s = f.Step(n.Address) // see Nested
	} else {
		s = f.Decide(f.marks[n.Address.Parent()], n)
	}
	f.All = append(f.All, s)
	if s.Have != nil {
		f.claimed[s.Have.Mark] = true
	}
	if len(s.mismatches) == 0 { // else checkImports tells it, with the values
		f.faults = append(f.faults, s.Faults...)
	}
	f.expectHooks(s.Gates...)
	f.expectHooks(runtime.Hook{Address: n.Address, Name: s.Pause()})
	if s.Temporary {
		f.expectHooks(runtime.Hook{Address: n.Address, Name: HookIn(n.Hooks, PreDelete)})
	}
	switch {
	case child == nil:
		if f.walkOpaque(s) {
			f.Steps = append(f.Steps, s)
		}
	case n.Child.Symbolic && len(child.Nodes()) > 0 && !f.settled(s):
		f.walkUnsized(s, child)
	default:
		_, faults := Immutable(s.Have, n.Child)
		f.faults = append(f.faults, faults...)
		f.walk(child, child.Nodes())
	}
}
