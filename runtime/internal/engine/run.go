package engine

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/hotc-project/hotc/ir/catalog"
	"github.com/hotc-project/hotc/ir/eval"
	"github.com/hotc-project/hotc/runtime"
	"github.com/hotc-project/hotc/runtime/internal/builtin"
	"github.com/hotc-project/hotc/runtime/internal/provider"
	"github.com/hotc-project/hotc/runtime/internal/state"
)

const (
	defaultParallelism = 16
	// grace is how long a call under way may go on after the run is told to stop,
	// so that its reply can be recorded. A CI job is killed a few seconds later.
	grace = 3 * time.Second
)

var (
	errTimeout = errors.New("the run timed out")
	// errAbandoned ends the waits for others, since what they wait for may be
	// among the things that a failure has left unmade.
	errAbandoned = errors.New("another resource stopped the run")
)

// A run is one pass over a stack.
type run struct {
	*session
	preview   bool
	state     *state.State // in a preview, a copy
	catalog   *catalog.Catalog
	providers provider.Set

	stop    context.Context // once it ends, nothing new starts
	calls   context.Context // for providers; it ends a little later
	waits   context.Context // for waits on others; it also ends with the first failure
	abandon context.CancelCauseFunc
	slots   chan struct{} // holds a token for each goroutine that is at work
	idle    chan func()   // goroutines that have done their task receive from it
	turns   turns
	begin   func() // marks the stack as changing, once

	trial   bool                       // it only finds out whether an apply changes anything
	due     map[string]bool            // the marks of the temporary servers and handles to make again
	tenants func() map[string][]string // see tenancies
	vault   vault

	view   view
	report report
	claims claims
}

func (s *session) newRun(ctx context.Context, m mode) (*run, context.CancelFunc) {
	r := &run{session: s, preview: m == previewing, state: s.state, stop: ctx, idle: make(chan func())}
	r.view.run = r
	r.slots = make(chan struct{}, cmp.Or(max(s.controls.Parallelism, 0), s.config.Parallelism, defaultParallelism))
	r.waits, r.abandon = context.WithCancelCause(ctx)
	r.begin = sync.OnceFunc(func() {
		r.state.Edit(state.Root, func(root *state.Record) { root.Condition, root.Reason = runtime.Incomplete, "" })
		r.saveRenewal()
	})
	r.tenants = sync.OnceValue(r.tenancies)
	r.providers = r.openProviders()
	var release context.CancelFunc
	r.calls, release = linger(ctx, grace)
	return r, func() { release(); r.abandon(nil); close(r.idle) }
}

func (r *run) openProviders() provider.Set {
	own, others := builtin.Providers(records{r}), r.config.Providers(records{r})
	return func(name string) (provider.Type, bool) {
		if t, ok := own(name); ok {
			return t, true
		}
		if t, ok := others(catalog.Base(name)); ok {
			return t, true
		}
		// A placeholder does nothing, nor does a nested stack that has an external_id.
		t := cmp.Or(r.catalog, catalog.For(nil)).Type(name)
		inert := name == "" || t != nil && t.Placeholder || slices.Contains(OwnTypes(), name)
		return provider.Type{Provider: builtin.None{}, Local: true}, inert
	}
}

// fork gives a preview a state of its own to change.
func (r *run) fork() {
	if r.preview {
		r.state = r.state.Copy()
	}
}

// apply makes the stack match the program.
func (r *run) apply(request runtime.ApplyRequest) bool {
	r.fork()
	root := r.state.Get(state.Root)
	isNew := root == nil
	if isNew {
		root = &state.Record{
			Mark: state.Root, Name: r.name, ID: builtin.NewUUID(), Condition: runtime.Incomplete,
			Stack: &state.Stack{Defaults: r.defaults(request.Target)},
		}
	}
	r.catalog = pinned(request.Target, root.Stack.Defaults)
	options := eval.Options{
		Catalog: r.catalog, Target: request.Target, RequireValues: true,
		StackName: r.name, StackID: root.ID, ProjectID: r.config.Project,
	}
	if isNew && r.preview {
		options.StackID = ""
	}
	stack, faults := eval.Start(request.Program, options, &r.view)
	if !r.diagnose(faults...) {
		return false
	}
	if isNew {
		r.state.Put(root)
	}
	r.planRenewal(request)
	r.claims.set("", claim{mark: state.Root})
	nodes := stack.Nodes()
	done := r.keepImmutable(state.Root, stack.Instance()) && r.walk(frame{stack: stack, mark: state.Root}, nodes)
	// Duplicates go first, since one may stand in the way of a deletion.
	done = r.removeDuplicates() && done && r.sweep(state.Root) && r.retire()
	if done && !r.preview {
		r.saveOutputs(stack, request.Program.Root)
	}
	return done
}

// editStack is State.Edit for a change that reaches into Record.Stack.
func (r *run) editStack(mark string, edit func(*state.Record)) {
	r.state.Edit(mark, func(record *state.Record) {
		own := *record.Stack
		record.Stack = &own
		edit(record)
	})
}

// destroy deletes everything, since no node claims anything.
func (r *run) destroy() bool {
	r.fork()
	if !r.removeDuplicates() || !r.sweep(state.Root) { // what is retained may have some
		return false
	}
	r.state.Drop(state.Root)
	return true
}
