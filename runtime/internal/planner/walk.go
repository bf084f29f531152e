package planner

import (
	"slices"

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

	claimed map[string]bool       // the marks that steps go on with
	marks   map[ir.Address]string // of the stacks that exist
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
		if f.walk(stack, stack.Nodes()); root == nil {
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
	const waiting, done = 1, 2
	progress := make(map[*ir.Node]uint8, len(nodes))
	var visit func(n *ir.Node, certain bool)
	visit = func(n *ir.Node, certain bool) {
		// Edges under unknown conditions may never be there together.
		if progress[n] == waiting && certain {
			f.evaluated([]ir.Diagnostic{Cycle(n)})
		}
		if progress[n] != 0 || n.Exists == ir.No || f.Err() != nil {
			return
		}
		progress[n] = waiting
		for _, edge := range n.Edges {
			visit(edge.To, certain && edge.Guard == nil && n.Exists == ir.Yes)
		}
		progress[n] = done
		f.visit(stack, n)
	}
	for _, n := range nodes {
		visit(n, true)
	}
}

// Cycle says that a node is on a cycle.
func Cycle(n *ir.Node) ir.Diagnostic {
	return ir.Errorf("cycle", n.Resource.NameSpan, "%q waits for itself, through its dependencies", n.Address)
}

func (f *forecast) visit(stack *eval.Stack, n *ir.Node) {
	child, faults := stack.Resolve(n)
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
	keepsSecret := types.Of(n.Type).KeepsSecret
	f.HoldsSecrets = f.HoldsSecrets || n.Properties.IsSecret() || n.Metadata.IsSecret() || keepsSecret != nil && keepsSecret(n.Properties)
	f.faults = append(f.faults, s.Faults...)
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
	case n.Child.Symbolic && len(child.Nodes()) > 0:
		f.walkUnsized(s, child)
	default:
		_, faults := Immutable(s.Have, n.Child)
		f.faults = append(f.faults, faults...)
		f.walk(child, child.Nodes())
	}
}

// walkUnsized plans a group whose members are not known. It may gain any, and lose those that it has.
func (f *forecast) walkUnsized(s *Step, group *eval.Stack) {
	var unknown []string
	for _, e := range s.Node.Properties.Entries() {
		if !e.Value.IsKnown() {
			unknown = append(unknown, e.Key)
		}
	}
	f.open = append(f.open, s.Address)
	f.list(entry{node: s.Node, Change: runtime.Change{Address: s.Address, Type: s.Type, Action: runtime.Create, Because: unknown, Possible: true}})
	if s.Have == nil {
		return
	}
	for _, member := range state.Sort(f.Have.Children(s.Have.Mark)) {
		if member.Superseded() || member.Spare || slices.Contains(group.Removed(), member.Address.Name()) {
			continue
		}
		if n := group.Member(member.Address.Name()); n != nil {
			f.walk(group, []*ir.Node{n})
		} else {
			f.doubt(member, s.Node, unknown)
		}
	}
}

// doubt lists a record, and all that is in it, as something to which anything may happen.
func (f *forecast) doubt(record *state.Record, n *ir.Node, because []string) {
	f.claimed[record.Mark] = true
	for _, inner := range f.Have.Children(record.Mark) {
		f.doubt(inner, n, because)
	}
	if record.Stack == nil {
		r := f.Removal(record, nil)
		c := r.Change
		c.Because, c.Possible = because, true
		f.alsoPossible(entry{Change: c, node: n, goes: r})
		c.Action = runtime.Replace
		f.list(entry{Change: c, node: n, goes: r})
	}
}

// stepOf returns a node's step, or nil for the node that stands for any member of a group.
func (f *forecast) stepOf(n *ir.Node) *Step {
	if s := f.Step(n.Address); s != nil && s.Node == n {
		return s
	}
	return nil
}

// Reference gives what get_resource does.
func (f *forecast) Reference(n *ir.Node) ir.Value {
	if s := f.stepOf(n); s != nil {
		return f.referenceAfter(s)
	}
	return ir.Reference(n.Address)
}

// Attribute gives one attribute of a resource.
func (f *forecast) Attribute(n *ir.Node, name string) ir.Value {
	s := f.stepOf(n)
	if s == nil || s.Makes() || s.Action == runtime.Update && !types.Survives(n, name, s.Diff.Changed) {
		return Unknown(n, name)
	}
	value, err := f.World.Attribute(n, s.Have, name)
	if err != nil {
		f.faults, f.broken = append(f.faults, ir.Errorf("resource-failed", n.Resource.NameSpan, "cannot read %s of %q: %v", name, n.Address, err)), true
		return ir.Poison()
	}
	return value
}

// Unknown returns an attribute that is not known yet. Heat does not hold attributes
// to their declared types, so neither does a plan.
func Unknown(n *ir.Node, attribute string) ir.Value {
	return ir.Unknown(ir.AnyType.Plain(), ir.Source{Node: n.Address, Name: attribute})
}

// Nested decides on a nested stack, which the evaluator is about to expand.
func (f *forecast) Nested(n *ir.Node) eval.Nested {
	s := f.Nest(f.marks[n.Address.Parent()], n)
	if s.Have == nil {
		unknown := ir.Unknown(ir.StringType.Plain(), ir.Source{Node: n.Address})
		return eval.Nested{Name: unknown, ID: unknown}
	}
	f.marks[n.Address] = s.Have.Mark
	return f.Planner.Nested(n, s.Have)
}
