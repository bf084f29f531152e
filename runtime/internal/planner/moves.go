package planner

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime"
	"github.com/hotc-project/hotc/runtime/internal/state"
)

// The moves of a request are made on a copy of the state, before anything is decided. So the
// rest of the planner meets each record at its new address, and an executor makes all
// moves in one write, which a kill cannot split. This file says where each record goes.
//
// The moves are made at once, so {a: b, b: a} swaps. A record goes on by the next entry if that has
// nothing else to move, or if the template has no place for it. So {a: b, b: c} also tells of two renames.

// A router finds the new addresses.
type router struct {
	*Planner

	outline outline
	had     map[ir.Address]bool // the addresses of the records
	listed  entries
	due     entries             // those that have not happened yet
	used    map[ir.Address]bool // those that move something, by From

	addresses map[string]ir.Address // the new ones, by mark
	transfers []transfer
	faults    []ir.Diagnostic
}

// A transfer has the records at an address that an entry names. What is in them goes along.
type transfer struct {
	runtime.Move // with the last address as its To

	records []*state.Record
	// matched is set if the entry has a *, and so is also for members that go.
	matched bool
}

func (p *Planner) route() *router {
	r := &router{
		Planner: p, outline: newOutline(p.Request), had: addressesIn(p.Have), addresses: map[string]ir.Address{},
		used: map[ir.Address]bool{},
	}
	done := map[state.Move]bool{}
	for _, m := range p.done().Moves {
		done[m] = true
	}
	for _, m := range p.Moves {
		r.listed.add(m)
		switch other, twice := r.due.byFrom[m.From]; {
		case wildcardsIn(m.From) != wildcardsIn(m.To):
			r.refuse(m, "one has more * than the other", "write * on both sides, for the same members")
		case m.From == m.To:
			r.refuse(m, "it would stay where it is", "take the move out")
		case done[pairOf(m)] && !r.isRenamedAgain(m):
		case m.From.Contains(m.To) && r.has(m.To): // what has the old address now is the stack around the new one
		case twice && other.To != m.To:
			r.refuse(m, fmt.Sprintf("it is to move to %q too", other.To), "take one of the two moves out")
		default:
			r.due.add(m)
		}
	}
	r.follow(state.Root, []ir.Address{""})
	for _, from := range slices.Sorted(maps.Keys(r.due.byFrom)) {
		if m := r.due.byFrom[from]; !r.used[from] && !r.isIdle(m) {
			r.refuseUnknown(m)
		}
	}
	return r
}

func pairOf(m runtime.Move) state.Move { return state.Move{From: m.From, To: m.To} }

func addressesIn(s *state.State) map[ir.Address]bool {
	all := map[ir.Address]bool{}
	for _, record := range s.All() {
		all[record.Address] = true
	}
	return all
}

// done returns what earlier runs have done once.
func (r *Request) done() state.Done {
	if root := r.Have.Get(state.Root); root != nil {
		return root.Stack.Done
	}
	return state.Done{}
}

// isRenamedAgain reports whether the stack has only the old address of a move, and the template only the new.
func (r *router) isRenamedAgain(m runtime.Move) bool {
	return r.had[m.From] && !r.had[m.To] && r.outline.at(m.From) == nil && r.outline.at(m.To) != nil
}

// follow routes the records of a stack. trail has the addresses that the stack passes, from its old to its new one.
func (r *router) follow(stack string, trail []ir.Address) {
	byName := map[string][]*state.Record{}
	for _, record := range state.Sort(r.Have.Children(stack)) {
		byName[record.Address.Name()] = append(byName[record.Address.Name()], record)
	}
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		records, own := byName[name], make([]ir.Address, 0, len(trail))
		for i, outer := range trail {
			own = append(own, outer.Child(name))
			// An entry for an address on the way is meant for what was there, if anything was.
			if m, to, named := r.due.at(own[i]); named && (i == 0 || !r.had[own[i]]) {
				own = append(own, r.transfer(runtime.Move{From: own[i], To: to, Span: m.Span}, m.From, records)...)
				break
			}
		}
		for _, record := range records {
			if to := own[len(own)-1]; to != record.Address {
				r.addresses[record.Mark] = to
			}
			if record.Stack != nil {
				r.follow(record.Mark, own)
			}
		}
	}
}

// transfer moves records by the entry with a From, and by those that lead on from it. It returns the addresses that they pass.
func (r *router) transfer(m runtime.Move, entry ir.Address, records []*state.Record) (trail []ir.Address) {
	fits := func(address ir.Address) bool {
		return slices.ContainsFunc(records, func(record *state.Record) bool { return fills(record, r.outline.at(address)) })
	}
	taken := map[ir.Address]bool{entry: true}
	for trail = append(trail, m.To); !fits(m.To) || r.leadsOn(m.To, taken); trail = append(trail, m.To) {
		next, found := r.due.onward(taken, m.To)
		if !found {
			r.refuseTarget(m, records[0])
			break
		}
		m.To = next
	}
	maps.Copy(r.used, taken)
	if r.FixedAddresses {
		r.refuse(m, "Heat cannot give a resource another name", "put the old name back; or take the move out, and Heat makes a new resource; or take the stack over with --backend openstack --from-heat")
	}
	r.transfers = append(r.transfers, transfer{m, records, entry != m.From})
	return trail
}

// leadsOn reports whether the entry for an address can only be meant for a record that passes it.
func (r *router) leadsOn(address ir.Address, taken map[ir.Address]bool) bool {
	m, _, named := r.due.at(address)
	return named && !taken[m.From] && !r.had[address] && !r.isIdle(m)
}

// isIdle reports whether an entry with nothing to move is in order. One in a project's file serves
// every copy of the stack: new ones, those that are past it, and those whose conditions leave the resource out.
func (r *router) isIdle(m runtime.Move) bool {
	if !m.Span.IsValid() {
		return false
	}
	taken := map[ir.Address]bool{m.From: true}
	for to, found := m.To, true; found; to, found = r.listed.onward(taken, to) {
		// An entry for all members is idle while there are none.
		if len(r.had) == 0 || r.has(to) || r.outline.leavesOut(to) && (wildcardsIn(to) == 0 || !r.has(m.From.Parent()) || r.outline.at(to) == nil) {
			return true
		}
	}
	return false
}

// has reports whether the stack has an address, in which * stands for any name.
func (r *router) has(pattern ir.Address) bool {
	if wildcardsIn(pattern) == 0 {
		return r.had[pattern]
	}
	for address := range r.had {
		if _, fits := match(pattern, address); fits {
			return true
		}
	}
	return false
}

func (r *router) refuse(m runtime.Move, why, help string) {
	r.faults = append(r.faults, unmovable(m, why).Helpf("%s", help))
}

func unmovable(m runtime.Move, why string) ir.Diagnostic {
	return ir.Errorf(ruleMove, m.Span, "cannot move %q to %q: %s", m.From, m.To, why)
}

func (r *router) refuseUnknown(m runtime.Move) {
	d := unmovable(m, fmt.Sprintf("the stack has no %q", m.From)).Helpf("`hotc status` lists the addresses; if there is nothing to move, take the move out")
	r.faults = append(r.faults, suggest(r.faults, d, m.From, maps.Keys(r.had)))
}

func (r *router) refuseTarget(m runtime.Move, record *state.Record) {
	n := r.outline.at(m.To)
	if n == nil {
		r.faults = append(r.faults, suggest(r.faults, noTarget(m), m.To, r.outline.addresses))
		return
	}
	help := "a move keeps the object, so its type cannot change: take the move out to have a new one made"
	if n.Child != nil {
		for _, inner := range n.Child.Nodes {
			if fills(record, inner) && !n.Child.Symbolic {
				help = fmt.Sprintf("did you mean %q?", m.To.Child(inner.Address.Name()))
				break
			}
		}
	}
	d := unmovable(m, fmt.Sprintf("it is %s, and %q is %s", kindOf(record.Type), m.To, kindOf(TypeOf(n))))
	r.faults = append(r.faults, d.Also(n.Resource.TypeSpan, "its type is set here").Helpf("%s", help))
}

func noTarget(m runtime.Move) ir.Diagnostic {
	return unmovable(m, fmt.Sprintf("the template makes no %q", m.To)).Helpf("give the address that the resource has now, with the names of the nested stacks and group members around it")
}

func kindOf(typeName string) string {
	if typeName == "" {
		return "a nested template"
	}
	return "of the type " + typeName
}

// fills reports whether a record is of the kind that a node, which may be nil, asks for.
func fills(record *state.Record, n *ir.Node) bool {
	return n != nil && record.Type == TypeOf(n)
}

// warnOfRepeats tells of the flags that do nothing though the stack has their old addresses. To swap back takes the same ones.
func (f *forecast) warnOfRepeats(before *state.State) {
	had := sync.OnceValue(func() map[ir.Address]bool { return addressesIn(before) })
	for _, m := range f.Moves {
		if !m.Span.IsValid() && slices.Contains(f.done().Moves, pairOf(m)) && had()[m.From] && had()[m.To] && !m.From.Contains(m.To) && !m.To.Contains(m.From) {
			f.Add(ir.Warningf(ruleMove, m.Span, "%q does not move to %q again, since the last apply was asked for that too", m.From, m.To).
				Helpf("to move it once more, first apply the earlier template without --move"))
		}
	}
}

// doneMoves returns the moves to remember: those of the request, and the earlier ones for as
// long as they could not be asked for again.
func (r *Request) doneMoves() (all []state.Move) {
	now := sync.OnceValue(func() map[ir.Address]bool { return addressesIn(r.Have) })
	for _, m := range r.Moves {
		all = append(all, pairOf(m))
	}
	for _, m := range r.done().Moves {
		if now()[m.To] && !now()[m.From] {
			all = append(all, m)
		}
	}
	slices.SortFunc(all, func(a, b state.Move) int { return cmp.Or(cmp.Compare(a.From, b.From), cmp.Compare(a.To, b.To)) })
	return slices.Compact(all)
}
