package main

import (
	"fmt"
	"io"
	"os"

	"github.com/hotc-project/hotc/analyzer"
	"github.com/hotc-project/hotc/cmd/hotc/internal/report"
	"github.com/hotc-project/hotc/compiler"
	"github.com/hotc-project/hotc/compiler/project"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/ir/catalog"
	"github.com/hotc-project/hotc/ir/check"
	"github.com/hotc-project/hotc/ir/eval"
	"github.com/hotc-project/hotc/ir/plan"
)

// A source is one stack, from a template, from hotc.yaml or from a plan, with
// what it is to be checked against.
type source struct {
	*check.Unit

	dir string // the working directory
}

// loadStack compiles a template, or reads a plan and binds more parameters to it.
// It takes the inputs of the named stack from hotc.yaml if there is no path, or if
// that is its template and no flag gives others.
func loadStack(name, path string, flags *inputFlags) (*source, error) {
	w, err := newWorkspace(flags)
	if err != nil {
		return nil, err
	}
	inputs, err := flags.inputs(w.dir, path)
	if err != nil {
		return nil, err
	}
	p := w.project(path)
	switch planned, err := readPlan(path); {
	case err != nil:
		return nil, fmt.Errorf("%s: %w", path, err)
	case planned != nil:
		return &source{w.bind(planned, inputs), w.dir}, nil
	}
	if path == "" || !flags.given() {
		if u := p.Stack(name, inputs); u != nil && (path == "" || u.Path == inputs.Template) {
			return &source{u, w.dir}, nil
		}
	}
	if path == "" {
		return nil, w.noStack(p, name)
	}
	return &source{p.Compile(inputs), w.dir}, nil
}

// bind makes the unit of a plan. It owes nothing to hotc.yaml.
func (w *workspace) bind(p *plan.Plan, inputs compiler.Inputs) *check.Unit {
	program, findings := compiler.New(compiler.Disk()).Bind(p.Program, inputs)
	u := &check.Unit{Path: inputs.Template, Program: p.Supply(program), Findings: findings, Setup: p.Setup}
	if w.options.Target != "" {
		u.Target, findings = project.ReadTarget(compiler.Disk(), w.options.Target)
		u.Findings = append(u.Findings, findings...)
	}
	return u
}

// isPlan is false for a file that cannot be read, of which the compiler says best
// what is wrong.
func isPlan(path string) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	f, err := os.Open(path)
	if err != nil {
		return false
	}
	defer f.Close()
	start := make([]byte, 256)
	n, _ := io.ReadFull(f, start)
	return plan.Detect(start[:n])
}

// readPlan returns nil for anything but a plan.
func readPlan(path string) (*plan.Plan, error) {
	if !isPlan(path) {
		return nil, nil
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return plan.Read(data)
}

// check instantiates the stack and runs every rule on it.
func (s *source) check(options eval.Options) (*ir.Graph, report.Findings) {
	result := analyzer.Check(s.Unit, analyzer.Options{Backends: supportFor(s.Unit), Eval: options})
	return result.Graph, report.Findings{List: result.Diagnostics, Omitted: s.Findings, Graphs: []*ir.Graph{result.Graph}, Dir: s.dir}
}

// supportFor describes the backends that the units name.
func supportFor(units ...*check.Unit) []catalog.Backend {
	var support []catalog.Backend
	for _, b := range backends {
		for _, u := range units {
			if u.Backend == b.name {
				support = append(support, b.support())
				break
			}
		}
	}
	return support
}

// unrunnable returns the errors of a stack that cannot be planned or run whatever
// the settings and comments say: its files must be whole, and none at a URL.
func unrunnable(u *check.Unit) []ir.Diagnostic {
	var faults []ir.Diagnostic
	for _, d := range u.Findings {
		if d.Rule == "remote-file" {
			d.Severity = ir.Error
		}
		if d.Severity == ir.Error {
			faults = append(faults, d)
		}
	}
	return faults
}
