package workspace

import (
	"context"
	"slices"
	"strings"

	"github.com/hotc-project/hotc/analyzer"
	"github.com/hotc-project/hotc/compiler"
	"github.com/hotc-project/hotc/compiler/project"
	"github.com/hotc-project/hotc/internal/bind/xref"
	"github.com/hotc-project/hotc/internal/input"
	"github.com/hotc-project/hotc/internal/inspect"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/ir/check"
)

// A View is one file in one generation of its project. It never changes.
type View struct {
	*xref.Index
	// Self has no Role, and only its text, if the file is none of Heat's.
	Self       *xref.File
	generation *generation
	project    *project.Project // nil for a document that is no file
}

// View returns the present state of a file and its project. The name is "" for a
// document that is no file.
func (w *Workspace) View(name string) (v View) {
	v.Self = &xref.File{Document: input.Document{Name: name}}
	w.projects.use(func(g *generation) {
		if v.generation = g; name == "" {
			return
		}
		// A project is not read for the sake of a file that is no part of it.
		s := w.projects.of(name)
		v.project = s.Project
		if v.Self = s.file(name); v.Self.Role != input.Other {
			v.Index = w.projects.indexOf(s, g)
		}
		w.keepDraft(v)
	})
	if v.Self.Role == input.Other {
		v.Index, v.Self.File = xref.New(xref.Project{}), w.text(name)
	}
	return v
}

// Layout returns what formatting makes of the file.
func (v View) Layout() input.Layout {
	if v.project != nil {
		if layouts := v.project.Format(v.Self.Name); len(layouts) > 0 {
			return layouts[0]
		}
	}
	return input.Layout{}
}

// text returns a buffer as the compiler would decode it.
func (w *Workspace) text(name string) *ir.File {
	text, _ := w.source.Buffer(name)
	return ir.NewFile(name, strings.TrimPrefix(text, "\ufeff"))
}

// Indexes returns those of the projects of all folders and buffers.
func (w *Workspace) Indexes() (all []*xref.Index) {
	w.projects.use(func(g *generation) {
		for _, s := range w.projects.inUse(g) {
			all = append(all, w.projects.indexOf(s, g))
		}
	})
	return all
}

// Stacks yields those that the project's hotc.yaml lists.
func (v View) Stacks(yield func(*check.Unit) bool) {
	if v.project == nil {
		return
	}
	for _, name := range v.project.Stacks() {
		if !yield(v.project.Stack(name, compiler.Inputs{})) {
			return
		}
	}
}

// IsCurrent reports whether nothing has changed since the view was taken.
func (v View) IsCurrent() bool { return !v.generation.isStale() }

// Version returns that of a file's buffer, or nil if it is not open.
func (v View) Version(name string) *int32 { return v.generation.version(name) }

// Results waits for the check of the view's generation. It returns its results and
// the diagnostics of the view's file, or nothing if there is a change first.
func (v View) Results(ctx context.Context) ([]analyzer.Result, []ir.Diagnostic) {
	g := v.generation
	select {
	case <-g.checked:
	case <-g.ctx.Done():
	case <-ctx.Done():
	}
	select {
	case <-g.checked:
		return g.results, g.diagnostics[v.Self.Name]
	default:
		return nil, nil
	}
}

// A Draft is a file with a cursor in it. Index and Self are as in a View, but may
// be of a text that differs from Text in the cursor's line.
type Draft struct {
	*xref.Index
	Self   *xref.File
	Text   *ir.File
	Offset int
}

// A draft is what is kept of the last view of a buffer.
type draft struct {
	index      *xref.Index
	self       *xref.File
	generation uint64
}

func (w *Workspace) keepDraft(v View) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if name := v.Self.Name; v.Self.Role != input.Other && w.now.version(name) != nil {
		w.drafts[name] = draft{v.Index, v.Self, v.generation.number}
	} else {
		delete(w.drafts, name)
	}
}

// Draft is for a question about the line that is being typed, which its asker
// reads from the text. While nothing else has changed since the last view, it
// parses nothing and waits for nobody.
func (w *Workspace) Draft(name string, cursor func(*ir.File) int) Draft {
	w.mutex.Lock()
	last, isKept := w.drafts[name]
	w.mutex.Unlock()
	if _, changed := w.since(last.generation); isKept && !slices.ContainsFunc(changed, func(other string) bool { return other != name }) {
		text := w.text(name)
		if offset := cursor(text); isOnLineOf(inspect.EditBetween(last.self.File, text), offset) {
			return Draft{last.index, last.self, text, offset}
		}
	}
	v := w.View(name)
	return Draft{v.Index, v.Self, v.Self.File, cursor(v.Self.File)}
}
