package driver

import (
	"path"
	"slices"

	"github.com/hotc-project/hotc/analyzer"
	"github.com/hotc-project/hotc/compiler"
	"github.com/hotc-project/hotc/compiler/project"
	"github.com/hotc-project/hotc/internal/inspect"
	"github.com/hotc-project/hotc/internal/paths"
	"github.com/hotc-project/hotc/internal/setup"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/ir/check"
	"github.com/hotc-project/hotc/ir/plan"
)

// Check instantiates units and runs every rule on them, offline. The results are in their order.
func (d *Driver) Check(units ...*check.Unit) []analyzer.Result {
	return analyzer.CheckAll(units, d.CheckOptions(units...))
}

// CheckOptions returns the options under which the units are checked, or with none
// any unit, as an editor needs them.
func (d *Driver) CheckOptions(units ...*check.Unit) analyzer.Options {
	options := analyzer.Options{Extra: d.options.Rules}
	for _, b := range d.backends {
		if units == nil || slices.ContainsFunc(units, func(u *check.Unit) bool { return u.Backend == b.Name }) {
			options.Backends = append(options.Backends, b.support())
		}
	}
	return options
}

// Plan returns the plan of a stack that has been checked, and what there is to say
// of it. With errors in the check or among these findings, the plan is nil.
func Plan(r analyzer.Result) (*plan.Plan, []ir.Diagnostic) {
	if faults := inspect.Unrunnable(r.Unit.Findings); faults != nil || ir.HasErrors(r.Diagnostics) {
		return nil, faults
	}
	p, warnings := plan.New(r.Graph, r.Unit.Setup)
	if p.Folder == "" {
		p.Folder = folderOf(r.Graph.Program.Root.File.Name())
	}
	if !p.Deployment.IsZero() { // that is true of one stack only
		p.Stack = r.Unit.Name
	}
	if warnings = setup.Settle(r.Unit.Directives, warnings); ir.HasErrors(warnings) {
		return nil, warnings
	}
	return p, warnings
}

// folderOf returns the folder of a template from that of the working directory's project, or else from that of its own.
func folderOf(template string) string {
	here := paths.Absolute(".")
	top := project.Find(compiler.Disk(), here, here)
	if _, inside := paths.Below(top, template); !inside {
		top = project.Find(compiler.Disk(), paths.Absolute(template), here)
	}
	return paths.Relative(top, path.Dir(paths.Absolute(template)))
}
