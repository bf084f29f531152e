package workspace

import (
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/hotc-project/hotc/compiler/project"
	"github.com/hotc-project/hotc/internal/bind/xref"
	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/input"
	"github.com/hotc-project/hotc/internal/library"
	"github.com/hotc-project/hotc/internal/paths"
	"github.com/hotc-project/hotc/internal/schemas"
	"github.com/hotc-project/hotc/ir"
)

// projects are the parsed files. They lag behind the workspace, and catch up
// when they are used.
type projects struct {
	source  *source
	options project.Options
	since   func(generation uint64) (*generation, []string)

	mutex   sync.Mutex
	seen    uint64 // the generation that they have caught up with
	folders []string
	byDir   map[string]*state
	dirs    map[string]string // for a file or a folder, that of its project
}

// use calls a function with the present generation. Only it may call the other methods.
func (p *projects) use(f func(*generation)) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	g, changed := p.since(p.seen)
	for _, name := range changed {
		for _, s := range p.byDir {
			s.forget(name)
		}
	}
	isBound := func(name string) bool { return isConfig(name) || path.Base(name) == ".git" }
	if slices.ContainsFunc(changed, isBound) || !slices.Equal(p.folders, g.folders) {
		clear(p.dirs)
	}
	p.seen, p.folders = g.number, g.folders
	f(g)
}

func isConfig(name string) bool { return path.Base(name) == input.ConfigName }

// of returns the project of a file or a folder.
func (p *projects) of(name string) *state {
	dir := collect.Cached(&p.dirs, name, func() string {
		workingDir := ""
		for _, folder := range p.folders {
			if _, inside := paths.Below(folder, name); inside && len(folder) > len(workingDir) {
				workingDir = folder
			}
		}
		return project.Find(p.source, name, workingDir)
	})
	return collect.Cached(&p.byDir, dir, func() *state { return &state{Project: project.Open(p.source, dir, p.options)} })
}

// inUse returns the projects of the folders and the buffers, and drops the others.
func (p *projects) inUse(g *generation) []*state {
	kept := map[string]*state{}
	for _, name := range slices.AppendSeq(slices.Clone(g.folders), maps.Keys(g.versions)) {
		s := p.of(name)
		kept[s.Dir()] = s
	}
	p.byDir = kept
	return slices.SortedFunc(maps.Values(kept), func(a, b *state) int { return strings.Compare(a.Dir(), b.Dir()) })
}

// indexOf parses only the files that have changed since it was last called.
func (p *projects) indexOf(s *state, g *generation) *xref.Index {
	if s.index != nil {
		return s.index
	}
	names := slices.Concat(s.Files(input.Template), s.Files(input.Environment), s.Files(input.Test))
	if settings := path.Join(s.Dir(), input.ConfigName); p.source.exists(settings) {
		names = append(names, settings)
	}
	for name := range g.versions {
		if p.of(name) == s {
			names = append(names, name)
		}
	}
	var builtIn []*xref.File
	for _, name := range library.Types() {
		builtIn = append(builtIn, &xref.File{Document: s.Compiler().Document(library.File(name), input.Template)})
	}
	setup, _ := s.Setup()
	s.index = xref.New(xref.Project{
		Files: s.withLinked(names), Library: builtIn, Catalog: schemas.For(setup.Target), Generators: func() []*ir.File { return s.jinja(p.source) },
		Read: func(name string) *ir.File {
			content, _ := p.source.ReadFile(name)
			return ir.NewFile(name, string(content))
		},
	})
	return s.index
}

// A state is a project with what is cached for it.
type state struct {
	*project.Project
	files   map[string]*xref.File
	reading int         // of the project, from which files are
	index   *xref.Index // nil after a change
}

func (s *state) forget(name string) {
	s.Forget(name)
	delete(s.files, name)
	s.index = nil
}

// withLinked returns Heat's files among some, in order. What they link to counts
// even if it lies outside the project, or is excluded.
func (s *state) withLinked(queue []string) (files []*xref.File) {
	for seen := map[string]bool{}; len(queue) > 0; queue = queue[1:] {
		if name := queue[0]; collect.IsNew(seen, name) {
			if f := s.file(name); f.Role != input.Other {
				files, queue = append(files, f), slices.AppendSeq(queue, maps.Values(f.Links))
			}
		}
	}
	slices.SortFunc(files, func(a, b *xref.File) int { return strings.Compare(a.Name, b.Name) })
	return files
}

// file returns a file as the index reads it. Its role can change while its text
// does not: one with only parameters is an environment if a template has them.
func (s *state) file(name string) *xref.File {
	if reading := s.Readings(); reading != s.reading {
		s.files, s.reading = nil, reading
	}
	role := s.KindOf(name)
	if role == input.Other || role == input.Target {
		return &xref.File{Document: input.Document{Name: name}}
	}
	if f := s.files[name]; f != nil && f.Role == role {
		return f
	}
	f := &xref.File{Document: s.Compiler().Document(name, role)}
	if role == input.Settings {
		f = xref.NewSettings(f.Document)
	}
	collect.Put(&s.files, name, f)
	return f
}

// jinja returns the project's Jinja sources of templates and environments.
func (s *state) jinja(source *source) (sources []*ir.File) {
	for _, name := range s.Files(input.Other) {
		if base := path.Base(name); !strings.Contains(base, ".j2") && !strings.Contains(base, ".jinja") {
			continue
		}
		content, _ := source.ReadFile(name) // what cannot be read has no names
		if text := string(content); strings.Contains(text, "heat_template_version") || strings.Contains(text, "parameter_defaults") {
			sources = append(sources, ir.NewFile(name, text))
		}
	}
	return sources
}
