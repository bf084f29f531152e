package driver

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"

	"github.com/hotc-project/hotc/compiler"
	"github.com/hotc-project/hotc/compiler/project"
	"github.com/hotc-project/hotc/internal/input"
	"github.com/hotc-project/hotc/internal/paths"
	"github.com/hotc-project/hotc/internal/phrase"
	"github.com/hotc-project/hotc/internal/schemas"
	"github.com/hotc-project/hotc/internal/spelling"
	"github.com/hotc-project/hotc/internal/usage"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/ir/check"
	"github.com/hotc-project/hotc/ir/plan"
)

// A source is one stack, with the means to give it more values.
type source struct {
	*check.Unit

	planned *plan.Plan // nil for a template
	project *project.Project
	inputs  compiler.Inputs
	compile func(compiler.Inputs) *check.Unit
}

// Load compiles a template, or reads a plan in its place and binds more parameters
// to it. It takes the named stack of hotc.yaml if the inputs have no template, or
// only that stack's.
func (d *Driver) Load(stack string, inputs compiler.Inputs) (*check.Unit, error) {
	s, err := d.load(stack, inputs)
	return s.Unit, err
}

func (d *Driver) load(name string, inputs compiler.Inputs) (s source, err error) {
	path := inputs.Template
	if name == "" && path == "" {
		return s, usage.Errorf("name a template or a plan, or give --stack NAME")
	}
	inputs.Template, inputs.Environments = paths.Absolute(path), slices.Clone(inputs.Environments)
	for i, name := range inputs.Environments {
		inputs.Environments[i] = paths.Absolute(name)
	}
	s.inputs = inputs
	if s.planned, err = d.readPlan(path); err != nil {
		return s, fmt.Errorf("%s: %w", path, err)
	}
	p := d.Project(path)
	s.project = p
	if s.planned == nil && (path == "" || len(inputs.Environments)+len(inputs.Parameters) == 0) {
		s.compile = func(inputs compiler.Inputs) *check.Unit { return p.Stack(name, inputs) }
		if s.Unit = s.compile(inputs); s.Unit != nil && (path == "" || s.Path == inputs.Template) {
			return s, nil
		}
	}
	switch {
	case path == "":
		return s, noStack(p, name)
	case s.planned != nil:
		s.compile = d.binder(s.planned)
	default:
		s.compile = func(inputs compiler.Inputs) *check.Unit { return p.CompileAs(name, inputs) }
	}
	s.Unit = s.compile(inputs)
	return s, nil
}

// give compiles the stack again, with more values.
func (s *source) give(more []*ir.Binding) {
	if len(more) > 0 {
		s.inputs.Parameters = slices.Concat(s.inputs.Parameters, more)
		s.Unit = s.compile(s.inputs)
	}
}

// binder returns what makes the unit of a plan, which owes nothing to hotc.yaml.
func (d *Driver) binder(p *plan.Plan) func(compiler.Inputs) *check.Unit {
	c, options := compiler.New(compiler.Disk()), d.ProjectOptions()
	return func(inputs compiler.Inputs) *check.Unit {
		inputs.Parameters = slices.Concat(p.Deployment.Pending(), inputs.Parameters)
		program, findings := c.Bind(p.Program, inputs)
		u := &check.Unit{Name: p.Stack, Path: inputs.Template, Program: program, Findings: findings, Setup: p.Setup}
		if options.Target != "" {
			u.Target, findings = project.ReadTarget(compiler.Disk(), options.Target)
			u.Findings = append(u.Findings, findings...)
		}
		u.Target = schemas.WithTypes(u.Target, options.Types)
		return u
	}
}

// noStack is the error for a name that hotc.yaml does not have.
func noStack(p *project.Project, name string) error {
	if err := CheckSetup(p); err != nil {
		return err
	}
	names := p.Stacks()
	if len(names) == 0 {
		return usage.Errorf("name a template or a plan, or describe stack %q in %s", name, input.ConfigName)
	}
	if near, _ := spelling.Nearest(name, names); near != "" {
		return usage.Errorf("%s has no stack %q; did you mean %q?", input.ConfigName, name, near)
	}
	return usage.Errorf("%s has no stack %q: name a template or a plan, or choose from %s", input.ConfigName, name, phrase.SomeOf(names))
}

// readPlan returns nil for anything but a plan.
func (d *Driver) readPlan(path string) (*plan.Plan, error) {
	if !input.IsPlan(path) {
		return nil, nil
	}
	data, err := paths.Written.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return plan.Read(data, d.filesOf(""), d.filesOf(path))
}

// filesOf reads from the project of a path.
func (d *Driver) filesOf(at string) plan.Project {
	return func(name string) (*ir.Module, string, error) {
		if filepath.IsLocal(name) {
			name = path.Join(d.Project(at).Dir(), name)
		}
		return d.Project(name).Compiler().Reread(name) // a project inside that one has its own links
	}
}
