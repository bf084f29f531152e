package cli

import (
	"cmp"
	"path/filepath"

	"github.com/hotc-project/hotc/analyzer"
	"github.com/hotc-project/hotc/cmd/cli/internal/report"
	"github.com/hotc-project/hotc/compiler"
	"github.com/hotc-project/hotc/driver"
	"github.com/hotc-project/hotc/internal/paths"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/ir/check"
)

// A workspace is the driver, with what printing needs of it.
type workspace struct {
	*driver.Driver

	dir string // the working directory
}

func newWorkspace(flags *inputFlags) (workspace, error) {
	note := func(text string) { notef("%s", text) }
	d, err := driver.New(driver.Options{Extensions: extensions, Source: flags.source, Target: flags.target, Note: note})
	return workspace{d, filepath.FromSlash(paths.Absolute(""))}, cmp.Or(err, checkTarget(flags.target))
}

// loadStack gives the stack that a command line names.
func loadStack(name, path string, flags *inputFlags) (w workspace, u *check.Unit, err error) {
	var inputs compiler.Inputs
	if w, err = newWorkspace(flags); err == nil {
		inputs, err = flags.inputs(path)
	}
	if err == nil {
		u, err = w.Load(name, inputs)
	}
	return w, u, err
}

// findings makes a stack's findings ready to print.
func (w workspace) findings(r analyzer.Result) report.Findings {
	if r.Unit == nil {
		return report.Findings{Dir: w.dir}
	}
	// Findings outlast a run. They need no nodes, which would take a sixth of a large one's memory.
	bare := &ir.Graph{Program: r.Graph.Program, Root: &ir.Stack{}, Secrets: r.Graph.Secrets}
	return report.Findings{List: r.Diagnostics, Omitted: r.Unit.Findings, Graphs: []*ir.Graph{bare}, Dir: w.dir}
}

// shown returns a path as messages give it.
func (w workspace) shown(name string) string { return paths.Relative(w.dir, name) }
