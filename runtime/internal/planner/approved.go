package planner

import (
	"slices"
	"sync"

	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime"
	"github.com/hotc-project/hotc/runtime/internal/state"
)

// Approved is what an executor needs of a plan. It leaves out the plan's steps
// and nodes, which would double the memory of a large run.
type Approved struct {
	// Removals and Flags are the plan's.
	Removals []*Removal
	Flags    ir.Value
	// Splits has the marks of the records for which [Planner.SplitOff] gives properties.
	Splits []string
	// Creates counts the new resources of each type.
	Creates map[string]int

	live      *state.State
	moved     []*state.Record
	done      state.Done
	changes   map[ir.Address][]approvedChange
	open      []ir.Address        // the groups that may gain members
	noUpdates map[ir.Address]bool // see Plan.stacksWithoutUpdates
	altered   func() map[ir.Address]bool
}

type approvedChange struct {
	action           runtime.Action
	erases, possible bool
	diff             []runtime.Difference
}

// Follow returns what an executor may do, and a planner for it, which knows what this plan moves and keeps.
func (p *Plan) Follow() (*Approved, *Planner) {
	a := &Approved{
		Removals: p.Removals, Flags: p.Flags, Creates: map[string]int{}, live: p.live, moved: p.planner.changed, done: p.Done,
		changes: make(map[ir.Address][]approvedChange, len(p.entries)), open: p.open, noUpdates: p.stacksWithoutUpdates(),
	}
	for _, e := range p.entries {
		if e.Action == runtime.Create && !e.External {
			a.Creates[e.Type]++
		}
		if e.Action != runtime.Keep || len(e.Diff) > 0 {
			a.changes[e.Address] = append(a.changes[e.Address], approvedChange{e.Action, e.Erases, e.Possible, e.Diff})
		}
	}
	a.altered = sync.OnceValue(a.alteredStacks)
	for _, s := range p.Steps {
		if s.Have != nil && p.planner.splitOff[s.Have.Mark] != nil {
			a.Splits = append(a.Splits, s.Have.Mark)
		}
	}
	request := *p.planner.Request
	request.Have = p.live
	next := newPlanner(&request, p.planner.moves)
	next.wants, next.steps = p.planner.wants, nil
	return a, next
}

// Alters reports whether the plan updates or replaces anything in a nested stack.
func (a *Approved) Alters(stack ir.Address) bool { return a.altered()[stack] }

func (a *Approved) alteredStacks() map[ir.Address]bool {
	stacks := map[ir.Address]bool{}
	alters := func(c approvedChange) bool { return c.action == runtime.Update || c.action == runtime.Replace }
	for address, changes := range a.changes {
		if slices.ContainsFunc(changes, alters) {
			for outer := address.Parent(); outer != ""; outer = outer.Parent() {
				stacks[outer] = true
			}
		}
	}
	return stacks
}

// Commit is an executor's first step. It makes the request's moves in the state, which has
// a root by now, and in the same write notes the entries that are not to happen again.
func (a *Approved) Commit() {
	root := *a.live.Get(state.Root)
	if own := *root.Stack; len(a.moved) > 0 || !own.Done.Equal(a.done) {
		own.Done, root.Stack = a.done, &own
		a.live.Put(append(slices.Clip(a.moved), &root)...)
	}
}

// Check is for an executor, which knows a change for certain. It refuses one that the plan
// does not foresee, or not as one that erases, and one that the plan could only warn of. n may be nil.
func (a *Approved) Check(c runtime.Change, n *ir.Node) []ir.Diagnostic {
	covers := func(planned approvedChange) bool {
		return (planned.action == c.Action || planned.action == runtime.Replace) && (planned.erases || !c.Erases)
	}
	gained := func(group ir.Address) bool { return c.Action == runtime.Create && group.Contains(c.Address) }
	e := entry{Change: c, node: n}
	if c.Action == runtime.Keep || slices.ContainsFunc(a.changes[c.Address], covers) || slices.ContainsFunc(a.open, gained) {
		return e.checkRestricted(a.noUpdates)
	}
	return []ir.Diagnostic{ir.Errorf(ruleUnforeseen, e.place(), "%s, which the preview did not show, so it was left as it is", describeChange(c)).
		Helpf("a value turned out otherwise than expected: preview again, and apply")}
}

// WithDiffs gives the changes that an executor has made the values that the plan has for them.
func (a *Approved) WithDiffs(made []runtime.Change) []runtime.Change {
	for i, c := range made {
		for _, planned := range a.changes[c.Address] {
			switch {
			case len(planned.diff) == 0:
			case c.Action == runtime.Keep && planned.possible: // what was not known has come to nothing
				made[i].Diff = slices.DeleteFunc(slices.Clone(planned.diff), func(d runtime.Difference) bool { return d.Unknown })
			case c.Action != runtime.Delete:
				made[i].Diff = planned.diff
			}
		}
	}
	return made
}
