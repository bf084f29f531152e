package workspace

import (
	"fmt"
	"runtime/debug"
	"sync"
	"time"

	"github.com/hotc-project/hotc/internal/garbage"
)

// Run checks the workspace after each change, until its context ends. Previews have
// a worker of their own, so that they need not wait for a stale check to stop.
func (w *Workspace) Run() {
	var workers sync.WaitGroup
	previewer, checker := &previewer{Workspace: w, last: map[string]preview{}}, &checker{Workspace: w}
	workers.Go(func() { w.follow(previewer.run) })
	workers.Go(func() { w.follow(collectInPause) })
	w.follow(checker.run)
	workers.Wait()
}

// collectInPause waits for a check, and then long enough to tell a person's typing from a stream of changes.
func collectInPause(g *generation) {
	const pause = 20 * time.Millisecond
	if g.reaches(g.checked) {
		select {
		case <-time.After(pause):
			garbage.CollectInPause()
		case <-g.ctx.Done():
		}
	}
}

// follow does a job for each generation that is the present one when it is free.
func (w *Workspace) follow(job func(*generation)) {
	for w.lifetime.Err() == nil {
		g := w.present()
		w.guard(func() { job(g) })
		<-g.ctx.Done()
	}
}

// guard keeps a fault in one check from ending the server.
func (w *Workspace) guard(job func()) {
	defer func() {
		if fault := recover(); fault != nil {
			w.options.Fault(fmt.Errorf("internal error in a check: %v\n%s", fault, debug.Stack()))
		}
	}()
	job()
}
