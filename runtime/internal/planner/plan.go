package planner

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime"
	"github.com/hotc-project/hotc/runtime/internal/state"
)

// A Plan is what a run will do, and why it may not.
type Plan struct {
	// Steps has one for each node that is no stack, in an order in which they can be taken.
	Steps []*Step
	// All has those of the stacks too.
	All []*Step
	// Removals has one for each record that goes, a stack before what is in it.
	Removals []*Removal
	// Flags maps the root's parameters that come from flags to their values.
	Flags ir.Value
	// HoldsSecrets is set if the state would. Only a new stack's outputs count.
	HoldsSecrets bool

	// Done is what the stack is to remember of the entries that happen once.
	Done state.Done

	planner *Planner
	live    *state.State // as the request has it, without the moves
	entries []entry
	outputs []runtime.Difference
	next    ir.Value // the outputs after the run
	isNew   bool
	open    []ir.Address // the groups that may gain members
	hooks   []runtime.Hook
	faults  []ir.Diagnostic
	losses  []loss
	added   []ir.Diagnostic
	broken  bool // the program could not be evaluated, so the plan is not whole
}

// An entry is one change that the run may make.
type entry struct {
	runtime.Change
	node *ir.Node // nil if the program has none for it
	goes *Removal // what it deletes or replaces, if anything
	// unlisted is set for a second outcome at an address, which only the guards see.
	unlisted bool
}

// Make returns the plan. An error is one of the World's.
func Make(request Request) (*Plan, error) {
	m := moves{to: map[string]ir.Address{}, from: map[ir.Address]string{}, splitOff: map[string][]string{}, deletedWith: map[string]string{}}
	live, unmoved := request.Have, []ir.Diagnostic(nil)
	request.Have, m.relocation, unmoved = newPlanner(&request, m).relocate()
	m.imports = request.sortImports()
	for {
		f := newForecast(newPlanner(&request, m))
		whole := f.run()
		// What refers to a resource that moves may turn out to move too.
		if whole && !request.FixedAddresses && (f.findMoves() || f.findSplitOff() || f.findDeletedWith()) {
			continue
		}
		// Without its moves a plan would tell of losses that nobody has asked for.
		if unmoved = append(unmoved, f.checkArrivals()...); whole && len(unmoved) > 0 {
			return &Plan{planner: f.Planner, faults: unmoved}, f.Err()
		}
		if f.listAll(); whole {
			f.live, f.Done = live, state.Done{Moves: f.doneMoves(), Imports: m.imports.spent, Replace: f.checkReplace()}
			f.warnOfRepeats(live)
			f.warnOfUnheardInit()
			f.warnOfUnbatched()
			f.refuseSharedDefaults()
			f.guard()
		}
		return f.Plan, f.Err()
	}
}

func (p *Plan) list(e entry) { p.entries = append(p.entries, e) }

func (p *Plan) alsoPossible(e entry) {
	e.unlisted = true
	p.list(e)
}

// listAll turns the steps and the removals into changes.
func (f *forecast) listAll() {
	creates, describer := map[ir.Address]int{}, f.newDescriber()
	f.describer, f.entries = describer, slices.Grow(f.entries, len(f.Steps)+len(f.Removals))
	for _, s := range f.Steps {
		e := entry{Change: s.Change, node: s.Node}
		e.Diff, e.Causes = describer.step(s)
		f.Add(describer.warnings(s)...)
		if s.Old != nil {
			e.goes = f.Removal(s.Old, nil) // by now all that stands for it is known
			e.Erases, e.Retained = e.goes.Erases, e.goes.Retained && e.goes.KeptBy != s.Address
		}
		if s.Node.Exists == ir.Maybe && !f.settled(s) {
			e = f.ifAtAll(e, s)
		}
		if s.Action == runtime.Create && len(s.Others) == 0 && len(f.Removals) > 0 {
			creates[s.Address] = len(f.entries)
		}
		f.list(e)
	}
	for _, s := range f.All {
		if diff := describer.nested(s); len(diff) > 0 {
			f.list(entry{Change: runtime.Change{Address: s.Address, Type: s.Node.Resource.Type, Action: runtime.Keep, From: s.From, Diff: diff}, node: s.Node})
		}
		if f.mostSpares(s) > 0 {
			f.alsoPossible(entry{Change: runtime.Change{Address: s.Address, Type: s.Type, Action: runtime.Create, Because: []string{becauseSpares}, Possible: true}, node: s.Node})
		}
	}
	f.outputs, f.next = describer.outputDiff()
	for _, r := range f.Removals {
		e := entry{Change: r.Change, goes: r}
		if s := f.Step(r.Address); s != nil {
			e.node = s.Node
		}
		// Where a nested stack of one type takes the place of another, an address is both
		// deleted and created, which is a replacement.
		if i, created := creates[r.Address]; created && r.Listed {
			f.entries[i].goes = r
			merge(&f.entries[i].Change, r.Change)
		} else if r.Listed {
			f.list(e)
		}
	}
}

func merge(create *runtime.Change, deletion runtime.Change) {
	create.Action, create.Because = runtime.Replace, []string{becauseType}
	create.Retained, create.Erases, create.DeleteAction = deletion.Retained, deletion.Erases, deletion.DeleteAction
}

// ifAtAll amends the entry of a node whose condition is not known, and which may so be deleted.
func (f *forecast) ifAtAll(e entry, s *Step) entry {
	e.Possible, e.Because = true, append(slices.Clip(e.Because), becauseCondition)
	have := cmp.Or(s.Have, s.Old)
	if have == nil {
		return e
	}
	r := f.Removal(have, nil)
	for _, group := range f.open {
		r.scaledAway = r.scaledAway || group.Contains(s.Address)
	}
	deletion := entry{Change: r.Change, node: s.Node, goes: r}
	deletion.Possible, deletion.Because = true, []string{becauseCondition}
	if e.Action == runtime.Keep {
		return deletion
	}
	f.alsoPossible(deletion)
	e.Erases = e.Erases || deletion.Erases
	return e
}

// Sort returns the changes of a run in order, as a plan lists them.
func Sort(changes []runtime.Change) []runtime.Change {
	order := make([]int, len(changes)) // a change is too large to be moved about
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(i, j int) int {
		a, b := &changes[i], &changes[j]
		if a.Address != b.Address {
			return strings.Compare(string(a.Address), string(b.Address))
		}
		return cmp.Or(cmp.Compare(a.Action, b.Action), i-j)
	})
	merged := make([]runtime.Change, 0, len(changes))
	for _, i := range order {
		c := changes[i]
		if c.Because == nil {
			c.Because = []string{}
		}
		last := len(merged) - 1
		if last >= 0 && merged[last].Address == c.Address && merged[last].Action == runtime.Create && c.Action == runtime.Delete && len(c.Because) == 0 {
			merge(&merged[last], c)
		} else {
			merged = append(merged, c)
		}
	}
	return merged
}

// Add gives the plan findings of the backend's own. An error among them bars the run.
func (p *Plan) Add(list ...ir.Diagnostic) { p.added = append(p.added, list...) }

// Added returns those findings.
func (p *Plan) Added() []ir.Diagnostic { return p.added }

// Changes reports whether the run does more to a resource than to undo its drift.
func (p *Plan) Changes() bool {
	seen := map[ir.Address]bool{}
	return slices.ContainsFunc(p.entries, func(e entry) bool {
		if e.Action == runtime.Keep {
			return false
		}
		s := p.Step(e.Address)
		return s == nil || !s.Drift.Only || !collect.IsNew(seen, e.Address)
	})
}

// result is the preview, without the losses that are not allowed.
func (p *Plan) result() runtime.Result {
	changes := make([]runtime.Change, 0, len(p.entries))
	for _, e := range p.entries {
		if !e.unlisted {
			changes = append(changes, e.Change)
		}
	}
	return runtime.Result{
		Site: p.planner.Site, Changes: Sort(changes), OutputDiff: p.outputs, NextOutputs: p.next, NewStack: p.isNew,
		Hooks: SortHooks(p.hooks), Diagnostics: ir.Merge(p.faults, p.added),
	}
}

// Preview lists the changes. The error is [runtime.ErrFailed] if the run would be refused.
func (p *Plan) Preview() (runtime.Result, error) {
	result := p.result()
	for _, l := range p.losses {
		result.Diagnostics = append(result.Diagnostics, l.Diagnostic)
	}
	if result.Diagnostics = ir.Merge(result.Diagnostics); ir.HasErrors(result.Diagnostics) {
		return result, runtime.ErrFailed
	}
	return result, nil
}

// Approve asks the request's questions. If the run may not start, it returns why, with the result to end it with.
func (p *Plan) Approve() (runtime.Result, error) {
	controls := p.planner.Controls
	if ir.HasErrors(p.faults) || ir.HasErrors(p.added) || len(p.losses) > 0 && controls.ConfirmLoss == nil {
		return p.Preview()
	}
	yes := true
	if len(p.losses) > 0 {
		stores := make([]ir.Address, len(p.losses))
		for i, l := range p.losses {
			stores[i] = l.address
		}
		yes = controls.ConfirmLoss(p.result(), slices.Compact(slices.Sorted(slices.Values(stores))))
	} else if controls.Confirm != nil {
		yes = controls.Confirm(p.result())
	}
	if !yes {
		return runtime.Result{Site: p.planner.Site}, runtime.ErrDeclined
	}
	return runtime.Result{Site: p.planner.Site}, nil
}

// AddressOf returns a record's address once the request's moves are made.
func (p *Plan) AddressOf(record *state.Record) ir.Address {
	return p.planner.Have.Get(record.Mark).Address
}

// Step returns the step for an address, or nil.
func (p *Plan) Step(address ir.Address) *Step { return p.planner.Step(address) }

// Due lists the nodes of some kind that the run is to make or to change.
func (p *Plan) Due(is func(*ir.Node) bool) (addresses []ir.Address) {
	for _, s := range p.Steps {
		if s.Action != runtime.Keep && is(s.Node) {
			addresses = append(addresses, s.Address)
		}
	}
	return addresses
}
