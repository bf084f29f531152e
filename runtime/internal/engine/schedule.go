package engine

import (
	"context"
	"errors"
	"math"
	"slices"
	"sync"

	"github.com/hotc-project/hotc/internal/parallel"
)

var errPanic = errors.New("a task has panicked")

// A scheduler runs tasks side by side, up to a limit.
type scheduler struct {
	stop    context.Context //nolint:containedctx // once it ends, nothing new starts
	slots   chan struct{}   // holds a token for each goroutine that is at work
	idle    chan func()     // goroutines that have done their task receive from it
	halt    context.CancelCauseFunc
	workers *parallel.Group
}

func newScheduler(stop context.Context, parallelism int) *scheduler {
	s := &scheduler{slots: make(chan struct{}, parallelism), idle: make(chan func()), workers: parallel.NewGroupOf(math.MaxInt32)}
	s.stop, s.halt = context.WithCancelCause(stop)
	return s
}

// close ends the goroutines, which are all idle by then. It panics if a task did.
func (s *scheduler) close() {
	defer s.halt(nil)
	close(s.idle)
	s.workers.Wait()
}

// each does so many tasks that wait for nothing.
func (s *scheduler) each(count int, do func(task int) bool) bool {
	return s.schedule(make(graph, count), do)
}

// A graph lists, for each task, the tasks that it waits for.
type graph [][]int

// schedule does each task once those that it waits for have succeeded, and
// reports whether all did. A task holds a slot. Its goroutine is started only
// when there is one, so a large stack does not become as many goroutines.
func (s *scheduler) schedule(g graph, do func(task int) bool) bool {
	type outcome struct {
		task int
		ok   bool
	}
	var ready []int
	blockers := make([]int, len(g))
	for task, before := range g {
		if blockers[task] = len(before); blockers[task] == 0 {
			ready = append(ready, task)
		}
	}
	dependents := g.reversed()
	outcomes := make(chan outcome, min(len(g), cap(s.slots)))
	running, succeeded := 0, 0
	for {
		slots := s.slots
		if len(ready) == 0 || s.stop.Err() != nil {
			if slots = nil; running == 0 {
				return succeeded == len(g)
			}
		}
		select {
		case slots <- struct{}{}:
			task := ready[0]
			ready = ready[1:]
			running++
			s.spawn(func() {
				ok, returned := false, false
				defer func() {
					if !returned { // others may be waiting for what it was to do
						s.halt(fatal{errPanic})
					}
					<-s.slots
					outcomes <- outcome{task, ok}
				}()
				ok = s.stop.Err() == nil && do(task)
				returned = true
			})
		case o := <-outcomes:
			if running--; !o.ok {
				continue
			}
			succeeded++
			for _, next := range dependents[o.task] {
				if blockers[next]--; blockers[next] == 0 {
					ready = append(ready, next)
				}
			}
		}
	}
}

// spawn runs work in an idle goroutine if there is one. Its stack has already
// grown to the evaluator's needs, which in a new one takes a sixth of the time.
func (s *scheduler) spawn(work func()) {
	select {
	case s.idle <- work:
	default:
		s.workers.Go(func() {
			for ; work != nil; work = <-s.idle {
				work()
			}
		})
	}
}

// withoutSlot lends the caller's slot to others while wait runs.
func (s *scheduler) withoutSlot(wait func() bool) bool {
	<-s.slots
	defer func() { s.slots <- struct{}{} }()
	return wait()
}

func (g graph) reversed() graph {
	reversed := make(graph, len(g))
	for task, before := range g {
		for _, other := range before {
			reversed[other] = append(reversed[other], task)
		}
	}
	return reversed
}

// breakCycles drops the edges that close a cycle. It returns a task that was on
// one, or -1.
func (g graph) breakCycles() (found int) {
	const (
		unseen = iota
		open
		closed
	)
	found = -1
	progress := make([]uint8, len(g))
	var visit func(int)
	visit = func(task int) {
		progress[task] = open
		g[task] = slices.DeleteFunc(g[task], func(other int) bool {
			switch progress[other] {
			case unseen:
				visit(other)
			case open:
				found = task
				return true
			}
			return false
		})
		progress[task] = closed
	}
	for task := range g {
		if progress[task] == unseen {
			visit(task)
		}
	}
	return found
}

// turns lets one goroutine at a time work on a record.
type turns struct {
	mu   sync.Mutex
	busy map[string]chan struct{} // closed when the turn ends; nil while nobody waits for that
}

// take waits for the record's turn, through withoutSlot, and returns the way to end it.
func (t *turns) take(mark string, withoutSlot func(func() bool) bool) (end func()) {
	for {
		t.mu.Lock()
		ended, busy := t.busy[mark]
		if !busy {
			break
		}
		if ended == nil {
			ended = make(chan struct{})
			t.busy[mark] = ended
		}
		t.mu.Unlock()
		withoutSlot(func() bool { <-ended; return true })
	}
	defer t.mu.Unlock()
	if t.busy == nil {
		t.busy = map[string]chan struct{}{}
	}
	t.busy[mark] = nil
	return func() {
		t.mu.Lock()
		defer t.mu.Unlock()
		if ended := t.busy[mark]; ended != nil {
			close(ended)
		}
		delete(t.busy, mark)
	}
}
