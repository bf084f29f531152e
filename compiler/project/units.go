package project

import (
	"cmp"
	"errors"
	"io/fs"
	"maps"
	"path"
	"slices"

	"github.com/hotc-project/hotc/compiler"
	"github.com/hotc-project/hotc/compiler/internal/config"
	"github.com/hotc-project/hotc/compiler/internal/survey"
	"github.com/hotc-project/hotc/internal/bind"
	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/input"
	"github.com/hotc-project/hotc/internal/parallel"
	"github.com/hotc-project/hotc/internal/paths"
	"github.com/hotc-project/hotc/internal/rulename"
	"github.com/hotc-project/hotc/internal/setup"
	"github.com/hotc-project/hotc/internal/vendored"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/ir/check"
)

// Stacks returns the names of the stacks in hotc.yaml, in order.
func (p *Project) Stacks() []string {
	return collect.Map(p.configured().Stacks, func(s config.Stack) string { return s.Name.Value })
}

// Stack returns the unit of a stack in hotc.yaml, or nil if there is none of that
// name. The extra environments and parameters come after its own.
func (p *Project) Stack(name string, extra compiler.Inputs) *check.Unit {
	if s, ok := p.configured().stack(name); ok {
		return p.linked(s, extra)
	}
	return nil
}

// CompileAs is Compile for a stack of this name. If hotc.yaml has it, with the same template,
// all of its entry holds but the environments and the parameters.
func (p *Project) CompileAs(name string, inputs compiler.Inputs) *check.Unit {
	s, ok := p.configured().stack(name)
	if !ok || s.Template.Value != inputs.Template {
		return p.Compile(inputs)
	}
	s.Environments, s.Parameters = nil, nil
	return p.linked(s, inputs)
}

// Compile returns the unit of a stack that is not in hotc.yaml.
func (p *Project) Compile(inputs compiler.Inputs) *check.Unit {
	program, findings := p.Compiler().Compile(inputs)
	return p.unit(check.Stack, program.Root.File.Name(), program, findings)
}

// linked returns a stack's unit, with those whose outputs it takes.
func (p *Project) linked(s config.Stack, extra compiler.Inputs) *check.Unit {
	u, from := p.stack(s, extra), map[string]*setup.Stack{}
	u.Deployment.Links = slices.Clone(u.Deployment.Links)
	for i, l := range u.Deployment.Links {
		if other, ok := p.configured().stack(l.Stack); ok && from[l.Stack] == nil {
			source := p.stack(other, compiler.Inputs{})
			from[l.Stack] = &setup.Stack{Program: source.Program, Target: source.Target}
		}
		u.Deployment.Links[i].From = from[l.Stack]
	}
	return u
}

func (p *Project) stack(s config.Stack, extra compiler.Inputs) *check.Unit {
	inputs := compiler.Inputs{Template: s.Template.Value, Parameters: slices.Concat(s.Parameters, s.Deployment.Pending(), extra.Parameters)}
	for _, environment := range s.Environments {
		inputs.Environments = append(inputs.Environments, environment.Value)
	}
	inputs.Environments = append(inputs.Environments, extra.Environments...)
	u := p.Compile(inputs)
	u.Name, u.Deployment, u.Backend = s.Name.Value, s.Deployment, cmp.Or(s.Deployment.Backend, u.Backend)
	if own, ok := p.configured().targets[s.Target.Value]; ok {
		u.Target, u.Findings = own.target, append(u.Findings, own.findings...)
	}

	// The compiler has no place for an input that is not there, and hotc.yaml has.
	for i, d := range u.Findings {
		for _, named := range append([]setup.Text{s.Template}, s.Environments...) {
			if (d.Rule == rulename.MissingFile || d.Rule == rulename.UnreadableFile) && d.Span.End == 0 && d.Span.IsValid() && d.Span.File.Name() == named.Value {
				u.Findings[i].Span = named.Span
			}
		}
	}
	return u
}

func (p *Project) unit(kind check.Kind, name string, program *ir.Program, findings []ir.Diagnostic) *check.Unit {
	s := p.configured()
	u := &check.Unit{Kind: kind, Path: name, Program: program, Findings: slices.Concat(s.findings, p.explainMissingFiles(findings)), Setup: s.setup}
	u.Suppressions = append(suppressions(program.Environment.Comments), suppressions(s.Comments)...)
	for _, name := range slices.Sorted(maps.Keys(program.Modules)) {
		u.Suppressions = append(u.Suppressions, suppressions(program.Modules[name].Comments)...)
	}
	return u
}

// A Selection is what is to be checked for some paths.
type Selection struct {
	Units   []*check.Unit
	Files   int // the templates, environments and tests that were asked for
	Skipped int // the other files
}

// Select returns the units for files and folders: the stacks of hotc.yaml that
// reach them, then alone each template and environment that none reaches but by
// get_file. With no path it takes the whole project, and those of the folders below it.
func (p *Project) Select(wanted ...string) Selection {
	if len(wanted) == 0 {
		wanted = []string{p.dir}
	}
	wanted = collect.Map(wanted, paths.Absolute)
	s := p.configured()
	var selection Selection
	own := path.Join(p.dir, input.ConfigName)
	if len(s.findings) > 0 || s.File != nil {
		empty := &ir.Program{Root: &ir.Module{File: ir.NewFile(own, ""), Broken: true}}
		selection.Units = append(selection.Units, p.unit(check.File, own, empty, nil))
	}
	if s.Broken { // without its stacks and exclusions, any other finding may be false
		return selection
	}

	asked := func(name string) bool {
		return slices.ContainsFunc(wanted, func(dir string) bool { _, inside := paths.Below(dir, name); return inside })
	}
	reached := map[string]bool{}
	for i, u := range parallel.Map(s.Stacks, func(stack config.Stack) *check.Unit { return p.linked(stack, compiler.Inputs{}) }) {
		names := input.Reach(u.Program)
		for _, environment := range s.Stacks[i].Environments {
			names = append(names, environment.Value) // even one that is gone
		}
		takesFromAsked := func(l setup.Link) bool {
			return l.From != nil && slices.ContainsFunc(input.Reach(l.From.Program), asked)
		}
		if asked(own) || asked(path.Join(p.dir, vendored.LockName)) || asked(cmp.Or(s.Stacks[i].Target.Value, s.targetPath)) || slices.ContainsFunc(names, asked) || slices.ContainsFunc(u.Deployment.Links, takesFromAsked) {
			selection.Units = append(selection.Units, u)
		}
		for _, name := range names {
			reached[name] = reached[name] || !isData(u.Program, name)
		}
	}
	p.selectAlone(&selection, wanted, reached)
	return selection
}

// isData reports whether a file is no input of a program, but text that get_file
// reads. The template of an OS::Heat::Stack is an input.
func isData(program *ir.Program, name string) bool {
	_, isRead := program.Data[name]
	return isRead && name != program.Root.File.Name() && (program.Modules[name] == nil || !bind.IsOwnStack(program, name)) &&
		!slices.ContainsFunc(program.Environment.Files, func(f *ir.File) bool { return f.Name() == name })
}

func (p *Project) selectAlone(selection *Selection, wanted []string, reached map[string]bool) {
	kinds, nested := p.expand(wanted, reached)
	var alone []string
	for _, name := range slices.Sorted(maps.Keys(kinds)) {
		switch kinds[name] {
		case input.Other:
			selection.Skipped++
		case input.Template, input.Environment, input.Test:
			if selection.Files++; !reached[name] {
				alone = append(alone, name)
			}
		}
	}
	selection.Units = append(selection.Units, parallel.Map(alone, func(name string) *check.Unit {
		switch kinds[name] {
		case input.Environment:
			return p.environmentAlone(name)
		case input.Test:
			_, u := p.Test(name)
			return u
		}
		return p.templateAlone(name)
	})...)
	for _, dir := range nested {
		inner := Open(p.source, dir, p.options).Select()
		selection.Units = append(selection.Units, inner.Units...)
		selection.Files, selection.Skipped = selection.Files+inner.Files, selection.Skipped+inner.Skipped
	}
}

// expand returns the files at and below the paths, and the projects below them.
func (p *Project) expand(wanted []string, reached map[string]bool) (kinds map[string]input.Role, nested []string) {
	kinds = map[string]input.Role{}
	for _, name := range wanted {
		if !survey.IsFolder(p.source, name) {
			kinds[name] = p.kindOfNamed(name, reached[name])
			continue
		}
		x := p.indexed()
		for _, file := range x.Files {
			if _, inside := paths.Below(name, file); inside {
				kinds[file] = p.kindInFolder(file)
			}
		}
		for _, dir := range x.Projects {
			if _, inside := paths.Below(name, dir); inside && !slices.Contains(nested, dir) {
				nested = append(nested, dir)
			}
		}
	}
	return kinds, nested
}

// Excludes reports whether hotc.yaml has a file among those that are not to be checked.
func (p *Project) Excludes(name string) bool {
	below, inside := paths.Below(p.dir, name)
	exclude := p.configured().Exclude
	return inside && exclude != nil && exclude.Match(below)
}

// kindOfNamed takes a file that is not there for a template, so that the compiler
// says so.
func (p *Project) kindOfNamed(name string, reached bool) input.Role {
	if !reached && p.Excludes(name) || vendored.Contains(name) {
		return input.Other
	}
	kind := p.KindOf(name)
	if kind != input.Template {
		if _, err := p.source.ReadFile(name); errors.Is(err, fs.ErrNotExist) {
			return input.Template
		}
	}
	return kind
}
