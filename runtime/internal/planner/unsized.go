package planner

import (
	"slices"

	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/ir/eval"
	"github.com/hotc-project/hotc/runtime"
	"github.com/hotc-project/hotc/runtime/internal/state"
)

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
	f.unsized = s
	f.walk(group, group.Nodes())
	if f.unsized = nil; s.Have == nil {
		return
	}
	for _, member := range state.Sort(f.Have.Children(s.Have.Mark)) {
		if member.Superseded() || member.Spare || slices.Contains(group.Removed(), member.Address.Name()) {
			continue
		}
		if n := group.Member(member.Address.Name()); n != nil {
			f.walk(group, []*ir.Node{n})
		} else {
			f.listAsUnknown(member, s.Node, unknown)
		}
	}
}

// visitAnyMember shows the guards what a new member of a group of unknown size is made of.
func (f *forecast) visitAnyMember(n *ir.Node, child *eval.Stack) {
	if child != nil {
		f.walk(child, child.Nodes())
		return
	}
	c := runtime.Change{Address: f.unsized.Address, Type: n.Type, Action: runtime.Create, Possible: true, External: !n.ExternalID.IsNull()}
	f.anyMember = append(f.anyMember, entry{Change: c, node: f.unsized.Node})
}

// listAsUnknown lists a record, and all that is in it, as something to which anything may happen.
func (f *forecast) listAsUnknown(record *state.Record, n *ir.Node, because []string) {
	f.claimed[record.Mark] = true
	for _, inner := range f.Have.Children(record.Mark) {
		f.listAsUnknown(inner, n, because)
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
