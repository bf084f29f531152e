// Package workspace holds an editor's buffers and the projects that they belong
// to, and checks them as they change.
//
// Every change starts a new generation. Work that was begun for an older one
// stops at the next unit, and is never published.
package workspace

import (
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/hotc-project/hotc/analyzer"
	"github.com/hotc-project/hotc/compiler/project"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/lsp/internal/index"
)

// Options say how a workspace checks, and where the findings go. The functions
// must not call the workspace.
type Options struct {
	Check analyzer.Options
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
	options    Options
	source     *source
	refreshing sync.Mutex

	mutex      sync.Mutex
	folders    []string
	open       map[string]*buffer
	projects   map[string]*state // by folder
	generation uint64
	checks
}

// A buffer is a file that is open in the editor.
type buffer struct {
	version int32
	project *state
}

// New returns a workspace with no folder and no buffer.
func New(options Options) *Workspace {
	return &Workspace{
		options: options, source: &source{buffers: map[string]string{}, stamps: map[string]stamp{}},
		open: map[string]*buffer{}, projects: map[string]*state{}, checks: newChecks(),
	}
}

// ChangeFolders adds and removes the editor's own folders. Each stands in for
// the working directory of the files in it.
func (w *Workspace) ChangeFolders(added, removed []string) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.folders = append(slices.DeleteFunc(w.folders, func(dir string) bool { return slices.Contains(removed, dir) }), added...)
	w.reopen()
}

// Set opens a buffer or replaces its text.
func (w *Workspace) Set(name, text string, version int32) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.source.setBuffer(name, text)
	if w.open[name] == nil {
		w.open[name] = &buffer{project: w.projectOf(name)}
	}
	w.open[name].version, w.edited[name] = version, true
	w.changed(name)
}

// Close drops a buffer, so that the file on disk counts again.
func (w *Workspace) Close(name string) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.source.dropBuffer(name)
	delete(w.open, name)
	delete(w.edited, name)
	delete(w.previews, name)
	w.changed(name)
}

// Buffer returns the text and the version of a file. The version is nil unless it is open.
func (w *Workspace) Buffer(name string) (text string, version *int32) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	text, _ = w.source.buffer(name)
	return text, w.version(name)
}

func (w *Workspace) version(name string) *int32 {
	if b := w.open[name]; b != nil {
		return new(b.version)
	}
	return nil
}

// Refresh notices the files and folders that have changed on disk since they were read.
func (w *Workspace) Refresh() {
	w.refreshing.Lock()
	defer w.refreshing.Unlock()
	names := w.source.changes()
	w.mutex.Lock()
	defer w.mutex.Unlock()
	for _, name := range names {
		if slices.Contains([]string{project.ConfigName, ".git", ".gitignore"}, path.Base(name)) {
			w.reopen() // the bounds of projects may have moved
			return
		}
	}
	for _, name := range names {
		w.changed(name)
	}
}

func (w *Workspace) reopen() {
	clear(w.projects)
	for name, b := range w.open {
		b.project = w.projectOf(name)
	}
	w.changed(anything)
}

func (w *Workspace) changed(name string) {
	for _, s := range w.projects {
		if f := s.files[name]; f != nil && f.Role != index.Template {
			w.touched[anything] = true
		}
		s.forget(name)
	}
	w.generation++
	w.schedule(name)
}

func (w *Workspace) projectOf(name string) *state {
	if b := w.open[name]; b != nil && w.projects[b.project.Dir()] == b.project {
		return b.project
	}
	workingDir := ""
	for _, dir := range w.folders {
		if strings.HasPrefix(name+"/", strings.TrimSuffix(dir, "/")+"/") && len(dir) > len(workingDir) {
			workingDir = dir
		}
	}
	dir := project.Find(w.source, name, workingDir)
	if w.projects[dir] == nil {
		w.projects[dir] = &state{Project: project.Open(w.source, dir, project.Options{}), files: map[string]*index.File{}}
	}
	return w.projects[dir]
}
