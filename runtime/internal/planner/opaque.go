package planner

import (
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime"
	"github.com/hotc-project/hotc/runtime/internal/state"
)

// An opaque stack is one that Heat expands and the evaluator does not, such as an
// OS::Heat::Stack. Its node is decided on like any resource's.

func (p *Planner) isOpaque(n *ir.Node, have *state.Record) bool {
	return n.Type != "" && have.Type == n.Type
}

// walkOpaque plans what is inside. If the stack changes, anything may happen to that.
func (f *forecast) walkOpaque(s *Step) {
	for _, member := range f.Have.Children(s.Have.Mark) {
		if s.Action == runtime.Keep {
			f.keepAll(member)
		} else {
			f.doubt(member, s.Node, s.Because)
		}
	}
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
