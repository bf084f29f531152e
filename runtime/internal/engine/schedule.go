package engine

import (
	"slices"
	"sync"
)

// A graph lists, for each task, the tasks that it waits for.
type graph [][]int

// schedule does each task once those that it waits for have succeeded, and
// reports whether all did. A task holds a slot. Its goroutine is started only
// when there is one, so a large stack does not become as many goroutines.
func (r *run) schedule(g graph, do func(task int) bool) bool {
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
	outcomes := make(chan outcome, min(len(g), cap(r.slots)))
	running, succeeded := 0, 0
	for {
		slots := r.slots
		if len(ready) == 0 || r.stop.Err() != nil {
			if slots = nil; running == 0 {
				return succeeded == len(g)
			}
		}
		select {
		case slots <- struct{}{}:
			task := ready[0]
			ready = ready[1:]
			running++
			r.spawn(func() {
				ok := r.stop.Err() == nil && do(task)
				<-r.slots
				outcomes <- outcome{task, ok}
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
func (r *run) spawn(work func()) {
	select {
	case r.idle <- work:
	default:
		go func() {
			for ; work != nil; work = <-r.idle {
				work()
			}
		}()
	}
}

// aside lends the caller's slot to others while wait runs.
func (r *run) aside(wait func() bool) bool {
	<-r.slots
	defer func() { r.slots <- struct{}{} }()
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
	busy map[string]chan struct{}
}

// take waits for the record's turn, through aside, and returns the way to end it.
func (t *turns) take(mark string, aside func(func() bool) bool) (end func()) {
	for {
		t.mu.Lock()
		ended, busy := t.busy[mark]
		if !busy {
			break
		}
		t.mu.Unlock()
		aside(func() bool { <-ended; return true })
	}
	defer t.mu.Unlock()
	if t.busy == nil {
		t.busy = map[string]chan struct{}{}
	}
	ended := make(chan struct{})
	t.busy[mark] = ended
	return func() {
		t.mu.Lock()
		defer t.mu.Unlock()
		delete(t.busy, mark)
		close(ended)
	}
}
