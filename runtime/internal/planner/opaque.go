package planner

import (
	"cmp"

	"github.com/hotc-project/hotc/internal/types"
	"github.com/hotc-project/hotc/internal/types/heat"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime"
	"github.com/hotc-project/hotc/runtime/internal/state"
)

// An opaque stack is one that the evaluator does not expand, such as an OS::Heat::Stack
// whose template is not known yet. Its node is decided on like any resource's.

// A Delegate answers for a backend that leaves the work to another engine.
type Delegate interface {
	// Watch is called before anything is decided.
	Watch(Decided)
	// Reference gives what get_resource does for a resource that stays, if its record does not tell.
	Reference(n *ir.Node, have *state.Record) (v ir.Value, own bool)
	// Outputs returns the names of the outputs that the run may change, and the values that the stack has now.
	Outputs() (names []string, old ir.Value)
	// Arrangements returns the old and the new one of a resource that exists. See [Arrange].
	Arrangements(n *ir.Node) (before, after ir.Value)
}

// TypeOf returns the type that a node's record has. That is empty for a provider
// template, and the name as it is written for a type that only the cloud knows.
func TypeOf(n *ir.Node) string {
	if n.Provider != nil {
		return ""
	}
	return cmp.Or(n.Type, n.Resource.Type)
}

func (p *Planner) isOpaque(n *ir.Node, have *state.Record) bool { return have.Type == TypeOf(n) }

// ExpandsLater reports whether a node is an OS::Heat::Stack that is opaque only until the run knows its values.
func ExpandsLater(n *ir.Node) bool {
	key := types.Of(n.Type).Heat.Template
	return key != "" && n.ExternalID.IsNull() && !ir.List(n.Properties.Get(key), n.Properties.Get(heat.StackContext)).IsKnown()
}

// walkOpaque plans what is in a step's stack, if it has one, and reports whether the step itself is to be listed.
func (f *forecast) walkOpaque(s *Step) (listed bool) {
	if f.Delegate == nil && ExpandsLater(s.Node) {
		f.open, s.Possible = append(f.open, s.Address), true
	}
	if s.Have == nil || s.Have.Stack == nil {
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

func (f *forecast) keepAll(record *state.Record) {
	f.claimed[record.Mark] = true
	for _, inner := range f.Have.Children(record.Mark) {
		f.keepAll(inner)
	}
	if record.Stack == nil {
		f.list(entry{Change: runtime.Change{Address: record.Address, Type: record.Type, Action: runtime.Keep}})
	}
}
