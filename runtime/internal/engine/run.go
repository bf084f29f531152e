package engine

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/ir/eval"
	"github.com/hotc-project/hotc/runtime"
	"github.com/hotc-project/hotc/runtime/internal/builtin"
	"github.com/hotc-project/hotc/runtime/internal/contract"
	"github.com/hotc-project/hotc/runtime/internal/planner"
	"github.com/hotc-project/hotc/runtime/internal/stall"
	"github.com/hotc-project/hotc/runtime/internal/state"
)

// grace is how long a call under way may go on after the run is told to stop,
// so that its reply can be recorded. A CI job is killed a few seconds later.
const grace = 3 * time.Second

// errAbandoned ends the waits for others, since what they wait for may be among
// the things that a failure has left unmade.
var errAbandoned = errors.New("another resource stopped the run")

// A run carries out a plan.
type run struct {
	*session
	*scheduler
	report

	plan    *planner.Approved
	planner *planner.Planner // decides again, with the values that the plan did not know

	calls context.Context // for providers; it ends a little after the scheduler's
	waits context.Context // for waits on others; it also ends with the first failure
	turns turns
	begin func() // marks the stack as changing, once

	actors func() map[string][]string // see deleteActors
	view   view
	claims claims
	teller stall.Teller
}

func (s *session) newRun(work *scheduler, plan *planner.Plan) (*run, context.CancelFunc) {
	r := &run{session: s, scheduler: work}
	r.plan, r.planner = plan.Follow()
	r.view.run, r.diagnostics = r, plan.Added()
	r.changes, r.claims.byAddress = make([]runtime.Change, 0, len(plan.Steps)+len(plan.Removals)), make(map[ir.Address]claim, len(plan.All))
	s.state.Reserve(len(plan.All))
	r.waits, r.abandon = context.WithCancelCause(work.stop)
	r.begin = sync.OnceFunc(func() {
		r.state.EditStack(state.Root, func(root *state.Record) {
			root.On(state.Begin)
			root.Stack.Stopped = ""
			r.noteInputs(root.Stack)
		})
		r.clearLostIDs()
		// The next run may find no other change left.
		for mark, why := range r.planner.Renew {
			r.state.Edit(mark, func(record *state.Record) { record.Due = why })
		}
	})
	r.actors = sync.OnceValue(r.deleteActors)
	var release context.CancelFunc
	r.calls, release = withGrace(work.stop, grace)
	return r, func() { release(); r.abandon(nil) }
}

// clearLostIDs takes the ids from the records whose objects are gone, and are to be made again
// under the same names or between the same ends. A later run would take the new for the old.
func (r *run) clearLostIDs() {
	for _, removal := range r.plan.Removals {
		if removal.KeptBy != "" && r.world.Presence(removal.Record) == planner.Gone {
			r.state.Edit(removal.Record.Mark, func(record *state.Record) {
				if record.ID = ""; !record.Life.Ending() {
					record.On(state.Yield)
				}
			})
		}
	}
}

// noteInputs records what the next apply is compared with.
func (r *run) noteInputs(root *state.Stack) {
	if r.planner.Program != nil {
		root.Flags, root.Roles = state.Of(r.plan.Flags), slices.Sorted(slices.Values(r.config.Roles))
	}
}

// apply makes the stack match the program, and reports whether it came to its end.
func (r *run) apply() bool {
	request := r.planner.Request
	if r.state.Get(state.Root) == nil {
		root := &state.Record{Mark: state.Root, Name: r.name, ID: builtin.NewUUID(), Life: state.Creating, Stack: &state.Stack{Defaults: r.config.defaults(request.Target), Arranged: true}}
		r.noteInputs(root.Stack)
		r.state.Put(root)
	}
	r.plan.Commit()
	options := request.Options
	options.StackID = r.state.Get(state.Root).ID
	stack, faults := eval.Start(request.Program, options, &r.view)
	if !r.diagnose(faults...) {
		return false
	}
	r.claims.set("", claim{mark: state.Root})
	done := r.keepImmutable(state.Root, stack.Instance()) && r.walk(frame{stack: stack, mark: state.Root}, stack.Nodes())
	// Duplicates go first, since one may stand in the way of a deletion.
	done = r.removeDuplicates() && done && sweeper{r}.sweep(state.Root, nil) && r.retire()
	if done {
		r.endSplits()
		r.saveOutputs(stack, request.Program.Root)
	}
	return done
}

// endSplits is for a run that has completed. Until then the resource that takes over
// a property may not be made, and if the template drops it, the property must be set again.
func (r *run) endSplits() {
	for _, mark := range r.plan.Splits {
		r.state.Edit(mark, func(record *state.Record) { record.Touched = nil })
	}
}

// destroy deletes everything, since no node claims anything.
func (r *run) destroy() bool {
	if !r.removeDuplicates() || !(sweeper{r}).sweep(state.Root, nil) { // what is retained may have some
		return false
	}
	r.state.Drop(state.Root)
	return true
}

// removeDuplicates deletes what a create that was sent twice has left.
func (r *run) removeDuplicates() bool {
	suspects := slices.DeleteFunc(r.expected(), func(record *state.Record) bool {
		return !record.Uncertain || record.Superseded() || record.Life.Ending()
	})
	return r.each(len(suspects), func(i int) bool {
		record := suspects[i]
		if d, ok := providerAs[contract.Deduplicator](r.inventory, record.Type); ok {
			if err := (&task{run: r, quiet: true}).call(record, d.RemoveDuplicates); err != nil {
				return r.stop.Err() == nil && r.diagnose(failure("remove the duplicates of", record.Address, nil, err))
			}
			r.state.Edit(record.Mark, func(record *state.Record) { record.Uncertain = false })
		}
		return true
	})
}
