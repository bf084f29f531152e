package workspace

import (
	"fmt"
	"runtime/debug"
	"sync"
)

// Run checks the workspace after each change, until its context ends. Previews have
// a worker of their own, so that they need not wait for a stale check to stop.
func (w *Workspace) Run() {
	var workers sync.WaitGroup
	previewer, checker := &previewer{Workspace: w, last: map[string]preview{}}, &checker{Workspace: w}
	workers.Go(func() { w.follow(previewer.run) })
	w.follow(checker.run)
	workers.Wait()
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
