package cli

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hotc-project/hotc/cmd/cli/internal/report"
	"github.com/hotc-project/hotc/compiler"
	"github.com/hotc-project/hotc/compiler/project"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/ir/check"
)

// A workspace finds the projects that paths on the command line belong to.
type workspace struct {
	dir      string // the working directory
	source   compiler.Source
	options  project.Options
	projects map[string]*project.Project
}

func newWorkspace(flags *inputFlags) (*workspace, error) {
	dir, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	w := &workspace{dir: dir, source: cmp.Or(flags.source, compiler.Disk()), projects: map[string]*project.Project{}}
	if flags.target != "" {
		w.options.Target = absolute(dir, flags.target)
	}
	return w, nil
}

// project returns the project of a path, or of the working directory for "".
func (w *workspace) project(path string) *project.Project {
	dir := project.Find(compiler.Disk(), absolute(w.dir, path), filepath.ToSlash(w.dir))
	if w.projects[dir] == nil {
		w.projects[dir] = project.Open(w.source, dir, w.options)
	}
	return w.projects[dir]
}

// selectPaths returns the units for files and folders, or with none for the
// project of the working directory.
func (w *workspace) selectPaths(paths []string) project.Selection {
	if len(paths) == 0 {
		return w.project("").Select()
	}
	var order []*project.Project
	names := map[*project.Project][]string{}
	for _, path := range paths {
		p := w.project(path)
		if names[p] == nil {
			order = append(order, p)
		}
		names[p] = append(names[p], absolute(w.dir, path))
	}
	var all project.Selection
	for _, p := range order {
		s := p.Select(names[p]...)
		all.Units, all.Files, all.Skipped = append(all.Units, s.Units...), all.Files+s.Files, all.Skipped+s.Skipped
	}
	return all
}

// selectFile returns the units for the only path, which is a file. A template is
// a stack, unless the stacks of hotc.yaml reach it.
func (w *workspace) selectFile(path string) project.Selection {
	p, name := w.project(path), absolute(w.dir, path)
	if len(p.Stacks()) > 0 {
		if s := p.Select(name); len(stacksOf(s.Units)) > 0 {
			return s
		}
	}
	u := p.Compile(compiler.Inputs{Template: name})
	if root := u.Program.Root; root.Broken || root.Partial {
		if kind := p.KindOf(name); kind != project.Template && kind != project.Other {
			return p.Select(name)
		}
	}
	return project.Selection{Units: []*check.Unit{u}}
}

func stacksOf(units []*check.Unit) []*check.Unit {
	return slices.DeleteFunc(slices.Clone(units), func(u *check.Unit) bool { return u.Kind != check.Stack })
}

// requireSetup shows the mistakes in hotc.yaml and the target, if there are any,
// for a command that cannot go on without them.
func (w *workspace) requireSetup(p *project.Project) (check.Setup, error) {
	setup, findings := p.Setup()
	if !ir.HasErrors(findings) {
		return setup, nil
	}
	tell(func(out *report.Printer) { out.Diagnostics(report.Findings{List: findings, Dir: w.dir}, ir.Warning) })
	return setup, errReported
}

// noStack is the error for a name that hotc.yaml does not have.
func (w *workspace) noStack(p *project.Project, name string) error {
	if _, err := w.requireSetup(p); err != nil {
		return err
	}
	if names := p.Stacks(); len(names) > 0 {
		if near, _ := ir.Nearest(name, names); near != "" {
			return usagef("%s has no stack %q; did you mean %q?", project.ConfigName, name, near)
		}
		return usagef("%s has no stack %q: name a template or a plan, or choose from %s", project.ConfigName, name, someOf(names))
	}
	return usagef("name a template or a plan, or describe stack %q in %s", name, project.ConfigName)
}

// someOf lists names for a message, which must stay short however many there are.
func someOf(names []string) string {
	const most = 8
	if len(names) > most+1 {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}

// shown returns a path as messages give it.
func (w *workspace) shown(name string) string {
	if relative, err := filepath.Rel(w.dir, filepath.FromSlash(name)); err == nil {
		return filepath.ToSlash(relative)
	}
	return name
}
