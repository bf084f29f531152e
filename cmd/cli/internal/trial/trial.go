// Package trial runs test files on the simulator, and reports on them.
package trial

import (
	"context"
	"time"

	"github.com/hotc-project/hotc/cmd/cli/internal/report"
	"github.com/hotc-project/hotc/driver"
	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/inspect"
	"github.com/hotc-project/hotc/internal/paths"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime/sim"
)

// Rule is the name of the findings about a step that does not go as its test says.
const Rule = "test"

// A Status says how a test or a step ended.
type Status string

// The statuses. A step is skipped after one that could not be applied.
const (
	Passed  Status = "passed"
	Failed  Status = "failed"
	Skipped Status = "skipped"
)

// A Result is how one test file ended.
type Result struct {
	File string // from the working directory
	// Findings are the file's own errors. With any, no step is run.
	Findings report.Findings
	Steps    []StepResult
}

// A StepResult is how one step ended.
type StepResult struct {
	Name     string
	Status   Status
	Findings report.Findings // why it failed
	Elapsed  time.Duration
}

// Status returns Passed or Failed.
func (r Result) Status() Status {
	if len(r.Findings.List)+r.count(Failed) > 0 {
		return Failed
	}
	return Passed
}

func (r Result) count(status Status) int {
	return len(collect.Where(r.Steps, func(s StepResult) bool { return s.Status == status }))
}

// Run runs a test file, with a driver for its project and a state that is thrown away. dir is the working directory.
func Run(ctx context.Context, d *driver.Driver, dir, name string) Result {
	test, unit := d.Project("").Test(name)
	own := &ir.Graph{Program: unit.Program, Root: &ir.Stack{}}
	result := Result{File: paths.Relative(dir, name), Findings: report.Findings{Dir: dir, Graphs: []*ir.Graph{own}}}
	if result.Findings.List = inspect.Errors(unit.Findings); len(result.Findings.List) > 0 {
		return result
	}
	r := &runner{Driver: d, test: test, dir: dir, memory: &sim.Memory{}, applied: map[string]bool{}}
	goesOn := true
	for _, step := range test.Steps {
		s := StepResult{Name: step.Name.Value, Status: Skipped}
		if started := time.Now(); goesOn {
			s.Findings, goesOn = r.step(ctx, step)
			if s.Status, s.Elapsed = Passed, time.Since(started); len(s.Findings.List) > 0 {
				s.Status = Failed
			} else {
				s.Findings = report.Findings{} // its graph is of no more use
			}
		}
		result.Steps = append(result.Steps, s)
	}
	return result
}
