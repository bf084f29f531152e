package engine

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime"
	"github.com/hotc-project/hotc/runtime/internal/lease"
	"github.com/hotc-project/hotc/runtime/internal/state"
)

// closing is how long the state may take to be saved once a run has been told to stop.
const closing = 30 * time.Second

// A session is one request. It makes one or more passes over the stack.
type session struct {
	config   *Config
	name     string
	controls runtime.Controls
	forbid   []runtime.Action
	admit    func(*ir.Node) []ir.Diagnostic
	state    *state.State
	gone     sync.Map      // the marks of resources that the cloud has lost
	spent    time.Duration // of the timeout

	// These are set while the lock is held.
	journal *state.Journal
	writes  context.Context // outlives the request's, for a while
	abort   context.CancelCauseFunc
	flushes chan struct{}
}

// A mode says whether a pass changes anything.
type mode bool

const (
	previewing mode = true
	performing mode = false
)

// A fatal is a cause for stopping after which nothing can be recorded.
type fatal struct{ error }

func (e *engine) newSession(stack string, controls runtime.Controls, current *state.State) *session {
	return &session{config: &e.config, name: stack, controls: controls, state: current}
}

// locked calls work with the lock held, and saves the state however that ends.
func (e *engine) locked(ctx context.Context, stack, operation string, controls runtime.Controls,
	work func(context.Context, *session) (runtime.Result, error),
) (runtime.Result, error) {
	if err := CheckName(stack); err != nil {
		return runtime.Result{}, err
	}
	if err := context.Cause(ctx); err != nil {
		return runtime.Result{}, err
	}
	writes, release := linger(ctx, closing)
	defer release()
	ctx, abort := context.WithCancelCause(ctx)
	defer abort(nil)

	lock, err := lease.Acquire(writes, e.config.Store, stack, operation, func(err error) { abort(fatal{err}) })
	if err != nil {
		return runtime.Result{}, err
	}
	defer lock.Release(writes)
	journal, err := state.Open(ctx, e.location(stack), lock.Check)
	if err != nil {
		return runtime.Result{}, err
	}
	if err := lock.Check(ctx); err != nil { // where the lock is advisory, two can take it at once
		return runtime.Result{}, err
	}

	s := e.newSession(stack, controls, journal.State)
	s.journal, s.writes, s.abort, s.flushes = journal, writes, abort, make(chan struct{}, 1)
	var flusher sync.WaitGroup
	flusher.Go(func() {
		for range s.flushes {
			_ = s.sync() // it aborts the run
		}
	})
	result, err := work(ctx, s)
	close(s.flushes)
	flusher.Wait()
	if closeErr := journal.Close(writes); closeErr != nil {
		err = closeErr
	}
	return result, err
}

// linger returns a context that ends a while after ctx does, or at once if the
// cause is fatal.
func linger(ctx context.Context, while time.Duration) (context.Context, context.CancelFunc) {
	later, cancel := context.WithCancel(context.WithoutCancel(ctx))
	stop := context.AfterFunc(ctx, func() {
		if _, isFatal := errors.AsType[fatal](context.Cause(ctx)); isFatal {
			while = 0
		}
		time.AfterFunc(while, cancel)
	})
	return later, func() { stop(); cancel() }
}

// sync returns once the state so far would survive a kill.
func (s *session) sync() error {
	err := s.journal.Sync(s.writes)
	if err != nil {
		s.abort(fatal{err})
	}
	return err
}

// flush has the state written soon, without waiting for it.
func (s *session) flush() {
	select {
	case s.flushes <- struct{}{}:
	default:
	}
}

// perform does the work, after a preview of it if there is a reason for one.
func (s *session) perform(ctx context.Context, work func(*run) bool) (runtime.Result, error) {
	if len(s.forbid) > 0 || s.controls.Confirm != nil {
		preview, err := s.pass(ctx, previewing, work)
		if err != nil {
			return preview, err
		}
		if s.controls.Confirm != nil && !s.controls.Confirm(preview) {
			return runtime.Result{}, runtime.ErrDeclined
		}
	}
	return s.pass(ctx, performing, work)
}

// pass gives work a run of its own. work reports whether it came to its end.
func (s *session) pass(ctx context.Context, m mode, work func(*run) bool) (runtime.Result, error) {
	if s.controls.Timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, s.controls.Timeout-s.spent, errTimeout)
		defer cancel()
		defer func(start time.Time) { s.spent += time.Since(start) }(time.Now())
	}
	r, release := s.newRun(ctx, m)
	defer release()
	return r.finish(work(r))
}
