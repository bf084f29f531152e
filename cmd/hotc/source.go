package main

import (
	"fmt"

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

	workspace *workspace
}

// loadStack compiles a template, or reads a plan and binds more parameters to it.
// It takes the inputs of the named stack from hotc.yaml if there is no path, or if
// that is its template and no flag gives others.
func loadStack(name, path string, flags *inputFlags) (*source, error) {
	if name == "" && path == "" {
		return nil, usagef("name a template or a plan, or give --stack NAME")
	}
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
		return &source{w.bind(planned, inputs), w}, nil
	}
	if path == "" || !flags.given() {
		if u := p.Stack(name, inputs); u != nil && (path == "" || u.Path == inputs.Template) {
			return &source{u, w}, nil
		}
	}
	if path == "" {
		return nil, w.noStack(p, name)
	}
	return &source{p.Compile(inputs), w}, nil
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

// check instantiates the stack and runs every rule on it.
func (s *source) check(options eval.Options) (*ir.Graph, report.Findings) {
	result := analyzer.Check(s.Unit, analyzer.Options{Backends: supportFor(s.Unit), Eval: options})
	return result.Graph, report.Findings{List: result.Diagnostics, Omitted: s.Findings, Graphs: []*ir.Graph{result.Graph}, Dir: s.workspace.dir}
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
