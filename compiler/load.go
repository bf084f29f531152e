package compiler

import (
	"maps"
	"slices"
	"sync"

	"github.com/hotc-project/hotc/compiler/internal/environment"
	"github.com/hotc-project/hotc/compiler/internal/link"
	"github.com/hotc-project/hotc/internal/bind"
	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/inspect"
	"github.com/hotc-project/hotc/internal/parallel"
	"github.com/hotc-project/hotc/internal/paths"
	"github.com/hotc-project/hotc/internal/rulename"
	"github.com/hotc-project/hotc/ir"
)

// A loader gathers the files of one program. It first fills the cache in
// parallel, and then walks the files in the client's order, so that the result
// does not depend on timing.
type loader struct {
	compiler     *Compiler
	root         string
	environments []string

	// files keeps one version of each file, even if the compiler forgets it meanwhile.
	files sync.Map

	program  *ir.Program
	findings []ir.Diagnostic
	order    []*ir.Module   // as the client finishes them
	trail    []link.Link    // the links that lead to the file in hand
	open     map[string]int // for each file on the way, the length of the trail there
	// recovered holds the links of files with syntax errors. The client does
	// not follow them, so they are loaded last and cause no error.
	recovered []link.Link
	unsent    bool // those links are being followed
	partial   bool // some template is not at hand
	hints     int
}

func newLoader(c *Compiler, inputs Inputs) *loader {
	return &loader{
		compiler: c, root: paths.Absolute(inputs.Template), open: map[string]int{},
		environments: collect.Map(inputs.Environments, paths.Absolute),
		program:      &ir.Program{Modules: map[string]*ir.Module{}, Data: map[string]string{}},
	}
}

func (l *loader) file(name string) *file {
	f, ok := l.files.Load(name)
	if !ok {
		f, _ = l.files.LoadOrStore(name, l.compiler.file(name))
	}
	return f.(*file)
}

// prefetch reads and parses every reachable file.
func (l *loader) prefetch() {
	type use struct {
		name     string
		template bool
	}
	group := parallel.NewGroup()
	var seen sync.Map
	var start func(read func() []link.Link)
	start = func(read func() []link.Link) {
		group.Go(func() {
			for _, to := range read() {
				if _, again := seen.LoadOrStore(use{to.Name, to.Template}, true); !again && to.Kind == link.Local {
					start(func() []link.Link { return l.linksBehind(to) })
				}
			}
		})
	}
	start(func() []link.Link { return l.file(l.root).template().links })
	for _, name := range l.environments {
		start(func() []link.Link {
			f, _ := l.file(name).environment()
			return f.Links
		})
	}
	group.Wait()
}

func (l *loader) linksBehind(to link.Link) []link.Link {
	if f := l.file(to.Name); to.Template || f.data().isTemplate {
		return f.template().links
	}
	return nil
}

func (l *loader) report(findings ...ir.Diagnostic) {
	if l.unsent {
		findings = inspect.AtMostWarnings(collect.Where(findings, func(d ir.Diagnostic) bool { return d.Rule != rulename.MissingFile }))
	}
	l.findings = append(l.findings, findings...)
}

func (l *loader) loadRoot() {
	f := l.file(l.root)
	root := ir.Module{File: ir.NewFile(l.root, ""), Broken: true}
	if _, err := f.content(); err != nil {
		l.report(l.unreadableInput("template", l.root, err))
	} else {
		l.loadTemplate(l.root)
		l.report(f.template().RootFaults...)
		root = *l.program.Modules[l.root]
		root.Faults = nil
	}
	l.program.Root, l.program.Modules[l.root] = &root, &root
}

func (l *loader) loadTemplate(name string) {
	if l.program.Modules[name] != nil {
		return
	}
	t := l.file(name).template()
	l.program.Modules[name] = t.Module
	l.report(t.Findings...)
	if t.sent {
		l.open[name] = len(l.trail)
		for _, to := range t.links {
			l.follow(name, to)
		}
		delete(l.open, name)
	} else {
		l.recovered = append(l.recovered, t.links...)
	}
	l.order = append(l.order, t.Module)
}

// follow loads what a link of the file from leads to.
func (l *loader) follow(from string, to link.Link) {
	if !l.readable(to) {
		l.partial = l.partial || to.Template
		return
	}
	if !to.Template {
		data := l.file(to.Name).data()
		if l.program.Data[to.Name] = data.text; !data.isTemplate {
			return
		}
	}
	l.trail = append(l.trail, to)
	if start, isOpen := l.open[to.Name]; isOpen {
		l.report(includeCycle(l.trail[start:]))
		l.cut(from, to)
	} else {
		l.loadTemplate(to.Name)
	}
	l.trail = l.trail[:len(l.trail)-1]
}

// cut makes a link lead nowhere, in this program's own copy of its module.
func (l *loader) cut(from string, to link.Link) {
	m := *l.program.Modules[from]
	m.Links = maps.Clone(m.Links)
	m.Links[to.Text] = ""
	l.program.Modules[from] = &m
}

func (l *loader) readEnvironments() []*environment.File {
	env := &l.program.Environment
	var files []*environment.File
	for _, name := range l.environments {
		if _, err := l.file(name).content(); err != nil {
			l.report(l.unreadableInput("environment", name, err))
			env.Partial = true
			continue
		}
		f, findings := l.file(name).environment()
		l.report(findings...)
		env.Files, env.Partial = append(env.Files, f.Source), env.Partial || f.Partial
		env.Comments = append(slices.Clip(env.Comments), f.Comments...)
		files = append(files, f)
	}
	return files
}

// loadEnvironments reads them, and loads the files that they name.
func (l *loader) loadEnvironments() []*environment.File {
	files := l.readEnvironments()
	for _, f := range files {
		l.loadRegistryFiles(f)
	}
	l.loadRecovered()
	return files
}

func (l *loader) loadRegistryFiles(f *environment.File) {
	if f.Recovered {
		l.recovered = append(l.recovered, f.Links...)
		return
	}
	for _, to := range f.Links {
		if bind.IsTemplate(to.Text) {
			l.follow("", to)
		} else if !l.exists(to) {
			l.report(l.notATarget(to))
			l.program.Environment.Partial = true
		} else {
			l.report(notATemplateName(to))
			to.Template = false
			l.follow("", to)
		}
	}
}

func (l *loader) loadRecovered() {
	l.unsent = true
	for len(l.recovered) > 0 {
		to := l.recovered[0]
		l.recovered = l.recovered[1:]
		if to.Kind == link.Local && l.exists(to) {
			l.follow("", to)
		}
	}
	l.unsent = false
}

// declared returns the templates by whose parameters Heat merges values. The root comes last, since its own count first.
func (l *loader) declared() environment.Declared {
	d := environment.Declared{Partial: l.partial}
	if len(l.environments) > 0 {
		d.Modules = append(slices.Clip(l.order), l.program.Root)
		d.Partial = d.Partial || slices.ContainsFunc(d.Modules, func(m *ir.Module) bool { return m.Partial || m.Broken })
	}
	return d
}
