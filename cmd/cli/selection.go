package cli

import (
	"cmp"
	"fmt"
	"iter"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/hotc-project/hotc/analyzer"
	"github.com/hotc-project/hotc/cmd/cli/internal/report"
	"github.com/hotc-project/hotc/compiler"
	"github.com/hotc-project/hotc/compiler/project"
	"github.com/hotc-project/hotc/internal/input"
	"github.com/hotc-project/hotc/internal/paths"
	"github.com/hotc-project/hotc/internal/phrase"
	"github.com/hotc-project/hotc/internal/usage"
	"github.com/hotc-project/hotc/internal/vendored"
	"github.com/hotc-project/hotc/ir/check"
)

// selectionFlags say what is checked, and against what.
type selectionFlags struct {
	inputs         inputFlags
	stack, backend string
}

func (f *selectionFlags) add(cmd *cobra.Command) {
	f.inputs.add(cmd)
	addProjectStack(cmd, &f.stack, "check only")
	addChoice(cmd, &f.backend, "backend", "also check that this backend can run the stack", extensions.BackendNames()...)
}

// A build is what was checked, and what was found.
type build struct {
	workspace
	project.Selection

	results  []analyzer.Result
	findings report.Findings
	notes    []string // for the closing count
}

// examine checks what the paths and the flags select.
func (f *selectionFlags) examine(paths []string) (*build, error) {
	w, err := newWorkspace(&f.inputs)
	if err != nil {
		return nil, err
	}
	b := &build{workspace: w}
	if b.Selection, err = f.selection(w, paths); err != nil {
		return nil, err
	}
	b.findings.Dir = w.dir
	// A comment in a file that others share may serve a stack that is not checked now.
	asked := map[string]bool{}
	for _, u := range b.Units {
		u.Backend = cmp.Or(f.backend, u.Backend)
		asked[u.Path] = true
	}
	b.results = w.Check(b.Units...)
	for _, r := range b.results {
		b.findings.Graphs = append(b.findings.Graphs, r.Graph)
		b.findings.Omitted = append(b.findings.Omitted, r.Unit.Findings...)
	}
	b.findings.List = analyzer.Combine(b.results, func(file string) bool { return f.isWhole(paths) || asked[file] })
	if b.Files+b.Skipped > 0 {
		b.notes = append(b.notes, fmt.Sprintf("%s checked, %d skipped", phrase.Count(b.Files, "file"), b.Skipped))
	}
	return b, nil
}

func (b *build) foundNothing() bool {
	return b.Files == 0 && len(b.findings.List) == 0 && !slices.ContainsFunc(b.Units, func(u *check.Unit) bool { return u.Kind != check.File })
}

func (f *selectionFlags) isWhole(paths []string) bool { return len(paths) == 0 && f.stack == "" }

func (f *selectionFlags) selection(w workspace, paths []string) (project.Selection, error) {
	switch folders := slices.ContainsFunc(paths, isFolder); {
	case slices.Contains(paths, ""):
		return project.Selection{}, usage.Errorf("a PATH is empty")
	case f.stack != "" && len(paths) > 0:
		return project.Selection{}, usage.Errorf("--stack names a stack of hotc.yaml, and takes no PATH")
	case f.stack != "":
		return f.stacks("")
	case f.inputs.given() && (folders || len(paths) == 0):
		return project.Selection{}, usage.Errorf("environments and parameters are for a stack: name its template, or give --stack NAME")
	case f.inputs.given() || len(paths) == 1 && input.IsPlan(paths[0]):
		return f.stacks(paths...)
	case len(paths) == 1 && !folders && !input.IsTest(paths[0]) && filepath.Base(paths[0]) != vendored.LockName:
		return w.selectFile(paths[0]), nil
	}
	return w.selectPaths(paths...), nil
}

// stacks makes a stack of each path with the inputs from the flags.
func (f *selectionFlags) stacks(paths ...string) (project.Selection, error) {
	var selection project.Selection
	for _, path := range paths {
		_, u, err := loadStack(f.stack, path, &f.inputs)
		if err != nil {
			return selection, err
		}
		selection.Units = append(selection.Units, u)
	}
	return selection, nil
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// selectPaths returns the units for files and folders, or with none for the project of
// the working directory.
func (w workspace) selectPaths(wanted ...string) (all project.Selection) {
	for p, names := range w.byProject(wanted) {
		s := p.Select(names...)
		all.Units, all.Files, all.Skipped = append(all.Units, s.Units...), all.Files+s.Files, all.Skipped+s.Skipped
	}
	return all
}

// byProject sorts paths into their projects. With none it gives that of the working directory.
func (w workspace) byProject(wanted []string) iter.Seq2[*project.Project, []string] {
	var projects []*project.Project
	names := map[*project.Project][]string{}
	for _, path := range wanted {
		p := w.Project(path)
		if names[p] == nil {
			projects = append(projects, p)
		}
		names[p] = append(names[p], paths.Absolute(path))
	}
	if len(wanted) == 0 {
		projects = append(projects, w.Project(""))
	}
	return func(yield func(*project.Project, []string) bool) {
		for _, p := range projects {
			if !yield(p, names[p]) {
				return
			}
		}
	}
}

// selectFile returns the units for a file that is named alone. A template is then
// a stack, unless the stacks of hotc.yaml reach it.
func (w workspace) selectFile(path string) project.Selection {
	p, name := w.Project(path), paths.Absolute(path)
	if len(p.Stacks()) > 0 {
		if s := p.Select(name); slices.ContainsFunc(s.Units, func(u *check.Unit) bool { return u.Kind == check.Stack }) {
			return s
		}
	}
	u := p.Compile(compiler.Inputs{Template: name})
	if root := u.Program.Root; root.Broken || root.Partial {
		if kind := p.KindOf(name); kind != input.Template && kind != input.Other {
			return p.Select(name)
		}
	}
	return project.Selection{Units: []*check.Unit{u}}
}
