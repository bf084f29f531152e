package planner

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime/internal/state"
)

// A relocation is what the request's moves do to the state. The zero value does nothing.
type relocation struct {
	origins   map[string]ir.Address // the old addresses, by mark
	built     map[string]bool       // the marks of the stacks that are new, and were made to hold what moves
	transfers []transfer
	changed   []*state.Record
}

// relocate makes the request's moves, and returns the state that they leave.
func (p *Planner) relocate() (*state.State, relocation, []ir.Diagnostic) {
	if len(p.Moves) == 0 {
		return p.Have, relocation{}, nil
	}
	r := p.route()
	if len(r.faults) > 0 || len(r.transfers) == 0 {
		return p.Have, relocation{}, r.faults
	}
	m := &mover{router: r, next: p.Have.Copy(), placed: map[string]ir.Address{}, relocation: relocation{origins: map[string]ir.Address{}, built: map[string]bool{}, transfers: r.transfers}}
	if m.moveAll(); len(r.faults) > 0 {
		return p.Have, relocation{}, r.faults
	}
	m.keepOrder()
	m.changed = slices.DeleteFunc(m.next.All(), func(record *state.Record) bool { return record == p.Have.Get(record.Mark) })
	return m.next, m.relocation, nil
}

// A mover puts records at their new addresses, in a copy of the state.
type mover struct {
	*router
	relocation

	next   *state.State
	placed map[string]ir.Address // where the records of the transfers so far have come from, by mark
}

func (m *mover) moveAll() {
	for _, t := range m.router.transfers {
		for _, record := range t.records {
			m.next.Drop(record.Mark)
		}
	}
	for mark, to := range m.addresses {
		m.origins[mark] = m.Have.Get(mark).Address
		m.next.Edit(mark, func(record *state.Record) { record.Move(record.Parent, to) })
	}
	// A stack arrives before what moves into it.
	depth := func(t transfer) int { return strings.Count(string(t.To), "/") }
	for _, t := range slices.SortedStableFunc(slices.Values(m.router.transfers), func(a, b transfer) int { return cmp.Compare(depth(a), depth(b)) }) {
		m.place(t)
	}
}

func (m *mover) place(t transfer) {
	parent, n := m.stackAt(t.To.Parent()), m.outline.at(t.To)
	for _, other := range m.at(parent, t.To) {
		switch from := m.placed[other.Mark]; {
		case from == t.records[0].Address: // they were in a stack and in the one that replaces it
		case from != "":
			m.refuse(t.Move, fmt.Sprintf("%q moves there too", from), "take one of the two moves out")
			return
		case fills(other, n) && !m.held(other, t.records[0]) && m.hasWhole(m.next, other):
			m.refuse(t.Move, fmt.Sprintf("the stack has a %q already", t.To), "move that one away too, or take it out in an apply of its own first")
			return
		}
	}
	for _, record := range t.records {
		moved := *record
		if n.DeletionPolicy == state.Retain && m.isInRetained(record) { // it has no gap, even if the run ends here
			moved.DeletionPolicy = state.Retain
		}
		if holder := m.next.Current(parent.Mark, t.To.Name()); holder != nil && slices.ContainsFunc(m.Have.Lineage(record), (*state.Record).Superseded) {
			moved.ReplacedBy = holder.Mark
		}
		m.placed[record.Mark] = record.Address
		if moved.Move(parent.Mark, t.To); moved.Superseded() {
			m.next.Put(&moved)
		} else {
			m.next.Install(&moved)
		}
	}
}

func (m *mover) at(stack *state.Record, address ir.Address) []*state.Record {
	return records{m.next.Current(stack.Mark, address.Name()), m.next.Former(stack.Mark, address.Name())}.list()
}

// stackAt returns the record of the stack that the template has at an address, which it may have to make.
func (m *mover) stackAt(address ir.Address) *state.Record {
	if address == "" {
		return m.next.Get(state.Root)
	}
	parent, n := m.stackAt(address.Parent()), m.outline.at(address)
	others := m.at(parent, address)
	if i := slices.IndexFunc(others, func(record *state.Record) bool { return record.Stack != nil && fills(record, n) }); i >= 0 {
		return others[i]
	}
	stack := NewStack(parent, address, n.Type)
	stack.DeletionPolicy, m.built[stack.Mark] = saferPolicy(n.DeletionPolicy, ""), true
	if holder := m.next.Current(parent.Mark, address.Name()); holder != nil { // which stays in service until the walk comes to it
		stack.ReplacedBy = holder.Mark
	}
	m.next.Put(stack)
	return stack
}

// held reports whether a record was in a stack before the moves.
func (m *mover) held(stack, record *state.Record) bool {
	return slices.ContainsFunc(m.Have.Lineage(record), func(outer *state.Record) bool { return outer.Mark == stack.Mark })
}

func (m *mover) isInRetained(record *state.Record) bool {
	return slices.ContainsFunc(m.Have.Lineage(record), func(outer *state.Record) bool { return outer.DeletionPolicy == state.Retain })
}

// hasWhole reports whether the cloud has a resource, or anything of a stack.
func (p *Planner) hasWhole(in *state.State, record *state.Record) bool {
	if record.Stack == nil {
		return p.Whole(record)
	}
	return !in.Each(record.Mark, func(inner *state.Record) bool { return !p.Whole(inner) })
}

// keepOrder keeps the order of deletion, which only siblings have. Where a record and what it
// requires or names have been parted or brought together, the siblings that hold them get that order.
func (m *mover) keepOrder() {
	for _, stack := range m.Have.All() {
		if stack.Stack != nil {
			for _, b := range m.Have.Barriers(stack.Mark) {
				m.keepBarrier(b)
			}
		}
	}
	for _, user := range m.next.All() {
		var needed []*state.Record
		for _, mark := range user.Requires {
			needed = append(needed, m.next.Get(mark))
		}
		for v := range user.Properties.Scalars() {
			needed = append(needed, m.next.Find(v.Text()))
		}
		for _, used := range needed {
			if used != nil && (m.origins[user.Mark] != "" || m.origins[used.Mark] != "") {
				m.require(m.next.Lineage(user), m.next.Lineage(used))
			}
		}
	}
}

func (m *mover) require(user, used []*state.Record) {
	for i := range min(len(user), len(used)) {
		if user[i].Mark != used[i].Mark {
			m.next.Edit(user[i].Mark, func(record *state.Record) { record.Requires = collect.Union(record.Requires, []string{used[i].Mark}) })
			return
		}
	}
}

// keepBarrier gives the order of a barrier to the stacks that now hold its records, at every level.
// One that holds some from both sides goes between the two, which takes a second barrier.
func (m *mover) keepBarrier(b *state.Barrier) {
	if !slices.ContainsFunc(slices.Concat(b.Waiting, b.Behind), func(record *state.Record) bool { return m.origins[record.Mark] != "" }) {
		return
	}
	waiting, behind := m.holders(b.Waiting), m.holders(b.Behind)
	// The names are new, since a record stays behind a barrier for good and the template may go on using the old one.
	last, between := b.Name+" last in "+b.Stack, b.Name+" between in "+b.Stack
	for mark := range waiting {
		m.next.Edit(mark, func(record *state.Record) {
			if record.Requires = collect.Union(record.Requires, []string{last}); behind[mark] {
				record.Behind = collect.Union(record.Behind, []string{between})
			} else {
				record.Requires = collect.Union(record.Requires, []string{between})
			}
		})
	}
	for mark := range behind {
		if !waiting[mark] {
			m.next.Edit(mark, func(record *state.Record) { record.Behind = collect.Union(record.Behind, []string{last}) })
		}
	}
}

// holders returns the marks of some records, and of the nested stacks that they are in after the moves.
func (m *mover) holders(records []*state.Record) map[string]bool {
	marks := map[string]bool{}
	for _, record := range records {
		for _, holder := range m.next.Lineage(m.next.Get(record.Mark))[1:] {
			marks[holder.Mark] = true
		}
	}
	return marks
}

// checkArrivals refuses a move to a member that a group turns out not to have.
func (f *forecast) checkArrivals() (faults []ir.Diagnostic) {
	for _, t := range f.transfers {
		if !t.matched && f.Step(t.To) == nil && !f.claimed[t.records[0].Mark] {
			faults = append(faults, noTarget(t.Move))
		}
	}
	return faults
}

// movedFrom returns the address that a record had, if that is not this one.
func (p *Planner) movedFrom(record *state.Record, address ir.Address) ir.Address {
	if was := cmp.Or(p.origins[record.Mark], record.Address); was != address {
		return was
	}
	return ""
}
