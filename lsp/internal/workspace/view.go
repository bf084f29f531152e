package workspace

import (
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hotc-project/hotc/compiler"
	"github.com/hotc-project/hotc/compiler/project"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/lsp/internal/index"
)

// A View is one file in one generation of its project. It never changes.
type View struct {
	*index.Index
	// Self has no Role, and only its text, if the file is none of Heat's.
	Self       *index.File
	generation uint64
}

// View returns the present state of a file and its project.
func (w *Workspace) View(name string) View {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	s := w.projectOf(name)
	v := View{Self: s.file(name), generation: w.generation}
	if v.Self.Role != 0 {
		v.Index = w.indexOf(s)
		return v
	}
	// A project is not read for the sake of a file that is no part of it.
	text, _ := w.source.buffer(name)
	v.Index, v.Self.File = index.New(index.Project{}), ir.NewFile(name, strings.TrimPrefix(text, "\ufeff"))
	return v
}

// IsCurrent reports whether nothing has changed since a view was taken.
func (w *Workspace) IsCurrent(v View) bool {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	return v.generation == w.generation
}

// Indexes returns those of the projects of all folders and buffers.
func (w *Workspace) Indexes() []*index.Index {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	for _, dir := range w.folders {
		w.projectOf(dir)
	}
	var all []*index.Index
	for _, dir := range slices.Sorted(maps.Keys(w.projects)) {
		all = append(all, w.indexOf(w.projects[dir]))
	}
	return all
}

// A state is a project with what is cached for it.
type state struct {
	*project.Project
	files map[string]*index.File
	index *index.Index // nil after a change
}

func (s *state) forget(name string) {
	s.Forget(name)
	delete(s.files, name)
	s.index = nil
}

func (w *Workspace) indexOf(s *state) *index.Index {
	if s.index != nil {
		return s.index
	}
	queue := slices.Concat(s.Files(project.Template), s.Files(project.Environment))
	if settings := path.Join(s.Dir(), project.ConfigName); w.Exists(settings) {
		queue = append(queue, settings)
	}
	for name, b := range w.open {
		if b.project == s {
			queue = append(queue, name)
		}
	}
	// What is linked counts even if it lies outside the project, or is excluded.
	var files []*index.File
	for seen := map[string]bool{}; len(queue) > 0; queue = queue[1:] {
		if name := queue[0]; !seen[name] {
			seen[name] = true
			if f := s.file(name); f.Role != 0 {
				files, queue = append(files, f), slices.AppendSeq(queue, maps.Values(f.Links))
			}
		}
	}
	slices.SortFunc(files, func(a, b *index.File) int { return strings.Compare(a.Name, b.Name) })
	setup, _ := s.Setup()
	var library []*index.File
	for _, name := range compiler.LibraryTypes() {
		file := ir.LibraryFile(name)
		library = append(library, &index.File{Document: s.Compiler().Template(file), Name: file, Role: index.Template})
	}
	s.index = index.New(index.Project{Files: files, Library: library, Catalog: setup.Catalog, Generators: func() []*ir.File { return w.jinja(s) }})
	return s.index
}

// file returns a file as the index reads it. Its role can change while its text
// does not: one with only parameters is an environment if a template has them.
func (s *state) file(name string) *index.File {
	role := roleOf(s.KindOf(name))
	if f := s.files[name]; f != nil && f.Role == role {
		return f
	}
	f := &index.File{Name: name, Role: role}
	switch role {
	case index.Template:
		f.Document = s.Compiler().Template(name)
	case index.Environment:
		f.Document = s.Compiler().Environment(name)
	case index.Settings:
		f = index.NewSettings(name, s.Compiler().Environment(name))
	default:
		return f
	}
	s.files[name] = f
	return f
}

func roleOf(kind project.Kind) index.Role {
	switch kind {
	case project.Template:
		return index.Template
	case project.Environment:
		return index.Environment
	case project.Config:
		return index.Settings
	}
	return 0
}

// jinja returns the project's Jinja sources of templates and environments.
func (w *Workspace) jinja(s *state) (sources []*ir.File) {
	for _, name := range s.Files(project.Other) {
		if base := path.Base(name); !strings.Contains(base, ".j2") && !strings.Contains(base, ".jinja") {
			continue
		}
		content, _ := w.source.ReadFile(name) // what cannot be read has no names
		if text := string(content); strings.Contains(text, "heat_template_version") || strings.Contains(text, "parameter_defaults") {
			sources = append(sources, ir.NewFile(name, text))
		}
	}
	return sources
}

// Exists reports whether there is a buffer or a regular file of that name.
func (w *Workspace) Exists(name string) bool {
	_, isOpen := w.source.buffer(name)
	info, err := os.Stat(filepath.FromSlash(name))
	return isOpen || err == nil && info.Mode().IsRegular()
}
