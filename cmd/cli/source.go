package cli

import (
	"fmt"

	"github.com/hotc-project/hotc/analyzer"
	"github.com/hotc-project/hotc/cmd/cli/internal/report"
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
	planned   *plan.Plan // nil for a template
	inputs    compiler.Inputs
	compile   func(compiler.Inputs) *check.Unit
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
	s := &source{workspace: w, inputs: inputs}
	if s.planned, err = readPlan(path); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	p := w.project(path)
	if s.planned == nil && (path == "" || !flags.given()) {
		s.compile = func(inputs compiler.Inputs) *check.Unit { return p.Stack(name, inputs) }
		if s.Unit = s.compile(inputs); s.Unit != nil && (path == "" || s.Path == inputs.Template) {
			return s, nil
		}
	}
	switch {
	case path == "":
		return nil, w.noStack(p, name)
	case s.planned != nil:
		s.compile = w.binder(s.planned)
	default:
		s.compile = p.Compile
	}
	s.Unit = s.compile(inputs)
	return s, nil
}

// binder returns what makes the unit of a plan, which owes nothing to hotc.yaml.
func (w *workspace) binder(p *plan.Plan) func(compiler.Inputs) *check.Unit {
	c := compiler.New(compiler.Disk())
	return func(inputs compiler.Inputs) *check.Unit {
		program, findings := c.Bind(p.Program, inputs)
		u := &check.Unit{Name: p.Stack, Path: inputs.Template, Program: p.Supply(program), Findings: findings, Setup: p.Setup}
		if w.options.Target != "" {
			u.Target, findings = project.ReadTarget(compiler.Disk(), w.options.Target)
			u.Findings = append(u.Findings, findings...)
		}
		return u
	}
}

// wrongStack refuses a plan that was built for another stack.
func (s *source) wrongStack(name string) []ir.Diagnostic {
	if s.planned == nil || s.planned.Stack == "" || s.planned.Stack == name {
		return nil
	}
	d := ir.Errorf(ruleWrongStack, ir.Span{}, "the plan was built for stack %q, not for %q", s.planned.Stack, name)
	d.Effect = fmt.Sprintf("%q would get the template and the values of %q", name, s.planned.Stack)
	return []ir.Diagnostic{d.Helpf("build the plan with --stack %s, or run this one with --stack %s", name, s.planned.Stack)}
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
