package planner

import (
	"iter"
	"slices"
	"sync"

	"github.com/hotc-project/hotc/internal/spelling"
	"github.com/hotc-project/hotc/internal/types"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/ir/eval"
)

// An outline says what the template has at an address, before the walk. It costs an
// evaluation of its own, which is made only if it is asked.
type outline struct{ graph func() *ir.Graph }

func newOutline(r *Request) outline {
	return outline{sync.OnceValue(func() *ir.Graph {
		graph, _ := eval.Instantiate(r.Program, r.Options) // the walk reports the faults
		return graph
	})}
}

// at returns the node that may be made at an address, or nil.
func (o outline) at(address ir.Address) *ir.Node {
	if n := o.declared(address); n != nil && n.Exists != ir.No {
		return n
	}
	return nil
}

// leavesOut reports whether a condition or a group's size keeps what is declared at an address from being made.
func (o outline) leavesOut(address ir.Address) bool {
	n := o.declared(address)
	return n != nil && (n.Exists == ir.No || n.Address != address)
}

// declared lets one member of a group stand for any other, since it takes the walk to tell their names.
func (o outline) declared(address ir.Address) *ir.Node {
	if n := o.graph().Node(address); n != nil || address.Parent() == "" {
		return n
	}
	switch outer := o.declared(address.Parent()); {
	case outer == nil || outer.Child == nil:
		return nil
	case outer.Child.Module == nil && len(outer.Child.Nodes) > 0 && (outer.Child.Symbolic || types.Of(outer.Type).Scales):
		return outer.Child.Nodes[0]
	default:
		return o.graph().Node(outer.Address.Child(address.Name()))
	}
}

func (o outline) addresses(yield func(ir.Address) bool) {
	for n := range o.graph().Nodes() {
		if !yield(n.Address) {
			return
		}
	}
}

// suggest gives a finding another help, if the address looks like a slip for one of those that there are.
// Only the first findings get one, so that many do not cost their product with the addresses.
func suggest(earlier []ir.Diagnostic, d ir.Diagnostic, address ir.Address, among iter.Seq[ir.Address]) ir.Diagnostic {
	const most = 20
	if len(earlier) >= most {
		return d
	}
	var candidates []string
	for _, other := range slices.Sorted(among) {
		if other != "" && other != address {
			candidates = append(candidates, string(other))
		}
	}
	if best, _ := spelling.Nearest(string(address), candidates); best != "" {
		return d.Helpf("did you mean %q?", best)
	}
	return d
}
