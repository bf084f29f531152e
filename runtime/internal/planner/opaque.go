package planner

import (
	"cmp"

	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/ir/eval"
	"github.com/hotc-project/hotc/runtime"
	"github.com/hotc-project/hotc/runtime/internal/state"
)

// An opaque stack is one that Heat expands and the evaluator does not, such as an
// OS::Heat::Stack. Its node is decided on like any resource's.

// A Delegate answers for a backend that leaves the work to another engine.
type Delegate interface {
	// Watch is called before anything is decided.
	Watch(Decided)
	// Reference gives what get_resource does for a resource that stays, if its record does not tell.
	Reference(n *ir.Node, have *state.Record) (v ir.Value, own bool)
	// Inside returns the program of an opaque stack, or nil if that is not at hand.
	Inside(n *ir.Node) *ir.Program
	// Outputs returns the names of the outputs that the run may change, and the values that the stack has now.
	Outputs() (names []string, old ir.Value)
}

// typeOf returns a node's type, which for one that only the cloud knows is as it is written.
func typeOf(n *ir.Node) string {
	if n.Provider != nil {
		return ""
	}
	return cmp.Or(n.Type, n.Resource.Type)
}

func (p *Planner) isOpaque(n *ir.Node, have *state.Record) bool { return have.Type == typeOf(n) }

// walkOpaque plans what is in a step's stack, if it has one, and reports whether the step itself is to be listed.
func (f *forecast) walkOpaque(s *Step) (listed bool) {
	if s.Have != nil && s.Have.Stack == nil || f.Delegate == nil {
		return true
	}
	if program := f.Delegate.Inside(s.Node); program != nil && s.Node.Exists == ir.Yes {
		f.walkInside(s, program)
		return false
	}
	if s.Have == nil {
		return true
	}
	// If a stack of unknown content changes, anything may happen to what is in it.
	for _, member := range f.Have.Children(s.Have.Mark) {
		switch {
		case s.Node.Exists == ir.Maybe:
			f.listAsUnknown(member, s.Node, []string{becauseCondition})
		case s.Action == runtime.Keep:
			f.keepAll(member)
		default:
			f.listAsUnknown(member, s.Node, s.Because)
		}
	}
	return s.Action != runtime.Keep
}

func (f *forecast) walkInside(s *Step, program *ir.Program) {
	options := f.Options
	options.Address, options.StackName, options.StackID = s.Address, "", ""
	if s.Have != nil {
		f.marks[s.Address], options.StackName, options.StackID = s.Have.Mark, s.Have.Name, s.Have.ID
	}
	stack, faults := eval.Start(program, options, f)
	f.evaluated(faults)
	f.walk(stack, stack.Nodes())
}

func (f *forecast) keepAll(record *state.Record) {
	f.claimed[record.Mark] = true
	for _, inner := range f.Have.Children(record.Mark) {
		f.keepAll(inner)
	}
	if record.Stack == nil {
		f.list(entry{Change: runtime.Change{Address: record.Address, Type: record.Type, Action: runtime.Keep}})
	}
}
