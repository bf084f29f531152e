// Package workspace holds an editor's buffers and the projects that they belong
// to, and checks them as they change.
//
// Every change starts a new generation and cancels the one before, whose work
// stops and is never published. A change only takes note of the new text: files
// are parsed, indexed and checked by whoever needs that next. So three locks keep
// three speeds apart. The workspace's is held for moments, the projects' while
// files are parsed, and that of what is published while diagnostics are written to the editor.
package workspace

import (
	"context"
	"maps"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/hotc-project/hotc/analyzer"
	"github.com/hotc-project/hotc/compiler/project"
	"github.com/hotc-project/hotc/ir"
)

// Options say how a workspace checks, and where the findings go.
type Options struct {
	Check   analyzer.Options
	Project project.Options
	// Publish is given all of a file's diagnostics, and the version of its buffer
	// if it is open. Calls are in order.
	Publish func(name string, version *int32, diagnostics []ir.Diagnostic)
	// Settled is called when a generation's findings have all been published.
	Settled func()
	// Fault is told of a panic in a check.
	Fault func(error)
}

// A Workspace is safe for concurrent use. Names are absolute, slash-separated paths.
type Workspace struct {
	lifetime   context.Context
	options    Options
	source     *source
	projects   *projects
	published  *published
	refreshing sync.Mutex
	isSlow     atomic.Bool // the last check took longer than slowCheck

	mutex     sync.Mutex
	now       *generation
	changedIn map[string]uint64 // the generation of each file's last change
	drafts    map[string]draft  // by buffer
}

// A generation is the state of the editor between two changes.
type generation struct {
	number   uint64
	folders  []string
	versions map[string]int32 // of the buffers

	ctx     context.Context // ends with the next change
	cancel  context.CancelFunc
	checked chan struct{} // once it is closed, the rest is set

	results     []analyzer.Result
	diagnostics map[string][]ir.Diagnostic // by file
}

func (g *generation) isStale() bool { return g.ctx.Err() != nil }

// reaches waits for a step, and reports false if the generation ends first.
func (g *generation) reaches(step <-chan struct{}) bool {
	select {
	case <-step:
	case <-g.ctx.Done():
	}
	return !g.isStale()
}

// version is nil for a file that is not open.
func (g *generation) version(name string) *int32 {
	if version, isOpen := g.versions[name]; isOpen {
		return &version
	}
	return nil
}

// New returns a workspace with no folder and no buffer. Its work ends with the context.
func New(ctx context.Context, options Options) *Workspace {
	w := &Workspace{
		lifetime: ctx, options: options, source: &source{}, published: &published{publish: options.Publish, shown: map[string]publication{}},
		changedIn: map[string]uint64{}, drafts: map[string]draft{},
	}
	w.projects = &projects{source: w.source, options: options.Project, since: w.since}
	w.begin(&generation{versions: map[string]int32{}})
	return w
}

func (w *Workspace) begin(g *generation) {
	g.ctx, g.cancel = context.WithCancel(w.lifetime)
	g.checked = make(chan struct{})
	w.now = g
}

// change starts the generation in which some files are new. The old one ends
// before apply runs, so work that meets a newer text knows that it is stale.
func (w *Workspace) change(apply func(*generation), names ...string) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.now.cancel()
	w.begin(&generation{number: w.now.number + 1, folders: slices.Clone(w.now.folders), versions: maps.Clone(w.now.versions)})
	for _, name := range names {
		w.changedIn[name] = w.now.number
	}
	apply(w.now)
}

func (w *Workspace) present() *generation {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	return w.now
}

// since returns the present generation, and the files that have changed after an earlier one.
func (w *Workspace) since(number uint64) (now *generation, changed []string) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	for name, last := range w.changedIn {
		if last > number {
			changed = append(changed, name)
		}
	}
	return w.now, changed
}

// ChangeFolders adds and removes the editor's own folders. Each stands in for
// the working directory of the files in it.
func (w *Workspace) ChangeFolders(added, removed []string) {
	w.change(func(g *generation) {
		g.folders = append(slices.DeleteFunc(g.folders, func(dir string) bool { return slices.Contains(removed, dir) }), added...)
	}, slices.Concat(added, removed)...)
}

// Set opens a buffer or replaces its text.
func (w *Workspace) Set(name, text string, version int32) {
	w.change(func(g *generation) {
		g.versions[name] = version
		w.source.buffers.Store(name, text)
		w.source.stamps.Delete(name)
	}, name)
}

// Close drops a buffer, so that the file on disk counts again.
func (w *Workspace) Close(name string) {
	w.change(func(g *generation) {
		delete(g.versions, name)
		delete(w.drafts, name)
		w.source.buffers.Delete(name)
	}, name)
}

// Buffer returns the text of a file, and whether it is open.
func (w *Workspace) Buffer(name string) (text string, isOpen bool) { return w.source.Buffer(name) }

// Exists reports whether there is a buffer or a regular file of that name.
func (w *Workspace) Exists(name string) bool { return w.source.exists(name) }

// Refresh notices the files and folders that have changed on disk since they were read.
func (w *Workspace) Refresh() {
	w.refreshing.Lock()
	defer w.refreshing.Unlock()
	if names := w.source.changes(); len(names) > 0 {
		w.change(func(*generation) {}, names...)
	}
}
