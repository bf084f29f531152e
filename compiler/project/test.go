package project

import (
	"slices"

	"github.com/hotc-project/hotc/compiler/internal/config"
	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/form"
	"github.com/hotc-project/hotc/internal/input"
	"github.com/hotc-project/hotc/internal/paths"
	"github.com/hotc-project/hotc/internal/rulename"
	"github.com/hotc-project/hotc/internal/setup"
	"github.com/hotc-project/hotc/internal/spelling"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/ir/check"
)

// A Test is a test file as it has been read, for hotc's own command.
type Test = config.Test

// A Step is one step of a Test.
type Step = config.Step

// TestForm describes a test file, for hotc's own language server.
func TestForm() *form.Form { return config.TestForm() }

// Tests returns the names of the test files in a folder and below it, those of the projects there too.
func (p *Project) Tests(folder string) (names []string) {
	listing := p.listed()
	isInside := func(name string) bool { _, inside := paths.Below(folder, name); return inside }
	names = collect.Where(listing.Files, func(name string) bool { return input.IsTest(name) && isInside(name) })
	for _, dir := range collect.Where(listing.Projects, isInside) {
		names = append(names, Open(p.source, dir, p.options).Tests(dir)...)
	}
	slices.Sort(names)
	return names
}

// Test reads a test file. The unit has the mistakes that show before it runs.
func (p *Project) Test(name string) (*Test, *check.Unit) {
	t, findings := &Test{}, []ir.Diagnostic(nil)
	if content, err := p.source.ReadFile(name); err != nil {
		findings = []ir.Diagnostic{p.unreadable("test", setup.Text{Value: name}, err)}
	} else {
		t, findings = config.ReadTest(name, content)
	}
	stack, declared := p.configured().stack(t.Stack.Value)
	if t.Stack.Span.IsValid() && !declared && !p.configured().Broken {
		d := ir.Errorf(rulename.Config, t.Stack.Span, "%s has no stack %q", input.ConfigName, t.Stack.Value)
		findings = append(findings, d.Suggest(t.Stack.Value, spelling.Among(p.configured().Stacks, t.Stack.Value, func(s config.Stack) string { return s.Name.Value })))
	}
	for _, step := range t.Steps {
		if declared {
			step.Template = stack.Template
		}
		findings = append(findings, p.checkStep(step)...)
	}
	program := &ir.Program{Root: &ir.Module{File: ir.NewFile(name, ""), Broken: true}}
	program.Environment.Parameters, program.Environment.Comments = t.Values, t.Comments
	return t, p.unit(check.File, name, program, ir.Merge(findings))
}

// checkStep finds the files, the parameters and the outputs that a step names, and that do not exist.
func (p *Project) checkStep(step Step) (findings []ir.Diagnostic) {
	isThere := func(kind string, name setup.Text) bool {
		_, err := p.source.ReadFile(name.Value)
		if err != nil {
			findings = append(findings, p.unreadable(kind, name, err))
		}
		return err == nil
	}
	for _, environment := range step.Environments {
		isThere("environment", environment)
	}
	if !step.Template.Span.IsValid() || !isThere("template", step.Template) {
		return findings
	}
	m := p.Compiler().Document(step.Template.Value, input.Template).Module
	if m.Broken || m.Partial {
		return findings
	}
	for _, b := range step.Parameters {
		if m.Parameter(b.Name) == nil && step.Fails.Value != rulename.UnknownParameter {
			d := ir.Errorf(rulename.UnknownParameter, b.NameSpan, "a value is given for %q, but the template has no such parameter", b.Name)
			findings = append(findings, d.Suggest(b.Name, spelling.Among(m.Parameters, b.Name, func(p *ir.Parameter) string { return p.Name })))
		}
	}
	for _, a := range step.Assertions {
		findings = append(findings, config.OfConfig(a.CheckOutputs(m))...)
	}
	return findings
}
