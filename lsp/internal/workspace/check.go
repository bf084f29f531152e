package workspace

import (
	"context"
	"fmt"
	"maps"
	"runtime"
	"runtime/debug"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/hotc-project/hotc/analyzer"
	"github.com/hotc-project/hotc/compiler/project"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/ir/check"
)

const (
	// A workspace is slow while its last check took longer than slowCheck. Edited
	// files then get a preview, and the check waits for a pause in the typing.
	slowCheck = 50 * time.Millisecond
	pause     = 30 * time.Millisecond

	// anything is touched by a change that can bear on every unit.
	anything = ""
)

// checks is the part of a workspace that its two workers keep.
type checks struct {
	wakeCheck, wakePreview chan struct{}

	touched map[string]bool // since the results were made
	results []analyzer.Result
	checked uint64        // the generation that they are of
	moved   chan struct{} // closed when either generation moves on
	slow    bool

	shown    map[string][]ir.Diagnostic // what was last published
	edited   map[string]bool            // the buffers that want a preview
	previews map[string][]ir.Diagnostic // the last of each buffer
}

func newChecks() checks {
	return checks{
		wakeCheck: make(chan struct{}, 1), wakePreview: make(chan struct{}, 1), moved: make(chan struct{}),
		touched: map[string]bool{}, edited: map[string]bool{}, shown: map[string][]ir.Diagnostic{}, previews: map[string][]ir.Diagnostic{},
	}
}

func (w *Workspace) schedule(name string) {
	w.touched[name] = true
	w.move()
	signal(w.wakeCheck)
	signal(w.wakePreview)
}

func signal(wake chan struct{}) {
	select {
	case wake <- struct{}{}:
	default:
	}
}

func (w *Workspace) move() {
	close(w.moved)
	w.moved = make(chan struct{})
}

// Run checks the workspace after each change, until the context ends.
func (w *Workspace) Run(ctx context.Context) {
	var workers sync.WaitGroup
	work := func(wake chan struct{}, job func()) {
		for {
			select {
			case <-ctx.Done():
				return
			case <-wake:
				w.guard(job)
			}
		}
	}
	workers.Go(func() { work(w.wakePreview, w.preview) })
	work(w.wakeCheck, func() { w.check(ctx) })
	workers.Wait()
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

// locked runs a function under the mutex, which a panic must not keep.
func (w *Workspace) locked(f func()) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	f()
}

// A round is the check of one generation.
type round struct {
	generation uint64
	moved      chan struct{}
	ended      <-chan struct{}
	earlier    []analyzer.Result
	touched    map[string]bool
}

func (r *round) isStale() bool {
	select {
	case <-r.moved:
	case <-r.ended:
	default:
		return false
	}
	return true
}

// check finds what build would for the open files: it checks the stacks that
// reach them, and alone those that none reaches and the templates that use those.
func (w *Workspace) check(ctx context.Context) {
	r, slow, done := &round{ended: ctx.Done()}, false, false
	w.locked(func() {
		r.generation, r.moved, r.earlier, r.touched = w.generation, w.moved, w.results, maps.Clone(w.touched)
		slow, done = w.slow, w.checked == w.generation
	})
	if done {
		return
	}
	if slow {
		select {
		case <-r.moved:
		case <-time.After(pause):
		}
	}
	start := time.Now()
	var results []analyzer.Result
	var found []ir.Diagnostic
	w.guard(func() { // even after a fault, those who wait for the results get an answer
		var units []*check.Unit
		for s, names := range w.selection(r) {
			units = append(units, s.Select(names...).Units...)
		}
		results = w.checkUnits(r, units)
		// Only the open files are sure to have all their units here.
		found = analyzer.Combine(results, func(name string) bool { _, isOpen := w.source.buffer(name); return isOpen })
	})
	w.locked(func() {
		if r.isStale() {
			return
		}
		w.results, w.checked, w.slow = results, r.generation, time.Since(start) > slowCheck
		w.publishAll(found)
		clear(w.touched)
		w.move()
		w.options.Settled()
		signal(w.wakePreview) // a slow workspace needs a first preview to compare with
	})
}

// selection returns the files to check in each project.
func (w *Workspace) selection(r *round) map[*state][]string {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if r.isStale() {
		return nil
	}
	selected := map[*state][]string{}
	for name, b := range w.open {
		if b.project.KindOf(name) != project.Other || w.isRead(name) {
			selected[b.project] = append(selected[b.project], name)
		}
	}
	for s, names := range selected {
		selected[s] = w.indexOf(s).Users(names...)
	}
	// An environment, say, bears on templates that are checked without it.
	for name := range r.touched {
		if b := w.open[name]; b == nil || b.project.KindOf(name) != project.Template && b.project.KindOf(name) != project.Other {
			r.earlier = nil
		}
	}
	return selected
}

// isRead reports whether the last check read a file for the sake of another. A
// template or an environment that an edit has spoilt is thus still checked.
func (w *Workspace) isRead(name string) bool {
	return slices.ContainsFunc(w.results, func(r analyzer.Result) bool {
		return (r.Unit.Kind == check.Stack || r.Unit.Path != name) && slices.Contains(project.Reach(r.Unit.Program), name)
	})
}

func (w *Workspace) checkUnits(r *round, units []*check.Unit) []analyzer.Result {
	results, options := make([]analyzer.Result, len(units)), w.options.Check
	options.Eval.Stop = r.moved
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, u := range units {
		if at := slices.IndexFunc(r.earlier, func(old analyzer.Result) bool { return r.holds(old.Unit, u) }); at >= 0 {
			results[i] = r.earlier[at]
			continue
		}
		group.Go(func() error {
			if !r.isStale() {
				w.guard(func() { results[i] = analyzer.Check(u, options) })
			}
			return nil
		})
	}
	_ = group.Wait() // no task fails
	return slices.DeleteFunc(results, func(r analyzer.Result) bool { return r.Unit == nil })
}

// holds reports whether the result of an old unit is still that of a new one.
func (r *round) holds(old, u *check.Unit) bool {
	return old.Kind == u.Kind && old.Name == u.Name && old.Path == u.Path && old.Doubtful == u.Doubtful &&
		len(old.Program.Environment.Parameters) == len(u.Program.Environment.Parameters) &&
		!slices.ContainsFunc(project.Reach(old.Program), func(name string) bool { return r.touched[name] })
}

// publishAll publishes the edited files first, and of the others those whose
// findings may differ. No file is cleared on the way.
func (w *Workspace) publishAll(found []ir.Diagnostic) {
	byFile := map[string][]ir.Diagnostic{}
	for _, d := range found {
		if d.Span.IsValid() {
			byFile[d.Span.File.Name()] = append(byFile[d.Span.File.Name()], d)
		}
	}
	isEdited := func(name string) bool { return w.touched[name] && w.open[name] != nil }
	for name, b := range w.open {
		if _, wasShown := w.shown[name]; isEdited(name) && (wasShown || byFile[name] != nil || b.project.KindOf(name) != project.Other) {
			w.publish(name, byFile[name])
		}
	}
	for _, name := range slices.Concat(slices.Sorted(maps.Keys(byFile)), slices.Sorted(maps.Keys(w.shown))) {
		if !isEdited(name) && !slices.EqualFunc(w.shown[name], byFile[name], isSame) {
			w.publish(name, byFile[name])
		}
	}
}

func isSame(a, b ir.Diagnostic) bool {
	return a.Span == b.Span && a.Rule == b.Rule && a.Severity == b.Severity && a.Message == b.Message &&
		a.Help == b.Help && a.Effect == b.Effect && slices.Equal(a.Related, b.Related) && slices.Equal(a.Edits, b.Edits)
}

func (w *Workspace) publish(name string, diagnostics []ir.Diagnostic) {
	w.options.Publish(name, w.version(name), diagnostics)
	if w.shown[name] = diagnostics; len(diagnostics) == 0 && w.open[name] == nil {
		delete(w.shown, name)
	}
}

// Results waits for the check of a view's generation. It returns its results and
// the diagnostics of the view's file, or nothing if there is a change first.
func (w *Workspace) Results(ctx context.Context, v View) (results []analyzer.Result, diagnostics []ir.Diagnostic) {
	for {
		var moved chan struct{}
		w.locked(func() {
			switch v.generation {
			case w.checked:
				results, diagnostics = w.results, w.shown[v.Self.Name]
			case w.generation:
				moved = w.moved
			}
		})
		if moved == nil {
			return results, diagnostics
		}
		select {
		case <-moved:
		case <-ctx.Done():
			return nil, nil
		}
	}
}
