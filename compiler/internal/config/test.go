package config

import (
	"fmt"

	"github.com/hotc-project/hotc/internal/answers"
	"github.com/hotc-project/hotc/internal/form"
	"github.com/hotc-project/hotc/internal/query"
	"github.com/hotc-project/hotc/internal/rulename"
	"github.com/hotc-project/hotc/internal/setup"
	"github.com/hotc-project/hotc/internal/syntax"
	"github.com/hotc-project/hotc/ir"
)

// A Test is what could be read of a test file. Its paths are absolute.
type Test struct {
	Comments []ir.Span
	Stack    setup.Text // of hotc.yaml; without one, each step has a template
	Steps    []Step
	// Values are all in the file that may be a parameter's, and so a secret.
	Values []*ir.Binding
}

// A Step is one apply. Its inputs include those that it has from the file and from the steps before it.
type Step struct {
	Name setup.Text
	Inputs

	Answers       answers.File
	Moves         []setup.Pair
	AllowDataLoss []ir.Address
	Assertions    []Assertion
	Fails         setup.Text // the rule that must stop it
}

// An Assertion is an expression, and where it is written.
type Assertion struct {
	*query.Assertion

	Span ir.Span
}

// TestForm describes a test file.
func TestForm() *form.Form {
	anything := &form.Form{}
	said := record("the servers' answers",
		optional("deployments", mapOf(anything), "for a deployment's address, its outputs, exit_code, stdout and stderr"),
		optional("signals", mapOf(anything), "for a wait condition's address, its signals, each with a status, data, an id and a reason"))
	step := record("a step",
		optional("name", text(), "what the step shows"),
		optional("template", text(), "the path of another root template, from this step on"),
		optional("environments", listOf(text()), "the paths of more environment files, from this step on"),
		optional("parameters", mapOf(anything), "values for parameters, from this step on"),
		optional("answers", said, "what the servers answer in this step, in place of the test's answers"),
		optional("moved", mapOf(text()), "for a resource's old address, its new one"),
		optional("allow_data_loss", listOf(text()), "the addresses of the stores that this step may lose"),
		optional("assert", listOf(text()), "CEL expressions on resources, outputs and changes, which must be true after the step"),
		optional("fails", text(), "the rule that must stop this step, such as constraint or data-loss"))
	return record("a test", version(),
		optional("template", text(), "the path of the root template"),
		optional("stack", text(), "a stack of hotc.yaml, in place of a template"),
		optional("environments", listOf(text()), "the paths of environment files; a later one wins"),
		optional("parameters", mapOf(anything), "values for parameters, which beat the environments"),
		optional("answers", said, "what the servers answer; without it, each succeeds"),
		required("steps", listOf(step), "a list of steps, each of which is an apply on top of the one before"))
}

// ReadTest reads a test file as far as it can.
func ReadTest(name string, content []byte) (*Test, []ir.Diagnostic) {
	file, document, findings := parse(name, content, TestForm())
	root, r := document.Root, reader{&Config{File: file}, findings}
	t := &Test{Comments: document.Comments, Stack: textOf(root.Get("stack"))}
	inputs, said := r.inputs(Inputs{}, root), r.answers(answers.File{}, root)
	for i, e := range root.Get("steps").OneOrMany() {
		step := r.step(e, inputs, said)
		if !step.Name.Span.IsValid() {
			step.Name = setup.Text{Value: fmt.Sprintf("step %d", i+1), Span: e.Span}
		}
		if t.Steps = append(t.Steps, step); step.Fails.Value == "" { // what is refused is not kept
			inputs = step.Inputs
		}
		if t.Stack.Span.IsValid() && step.Template.Span.IsValid() {
			r.errorf(step.Template.Span, "remove one of the two", "a test has a template or a stack, not both")
		}
	}
	switch {
	case len(findings) > 0: // a key may only be misspelt
	case len(t.Steps) == 0:
		r.errorf(root.Get("steps").Place(), "add one, as in `steps: [{name: it deploys}]`", "the test has no step")
	case !t.Stack.Span.IsValid() && !t.Steps[0].Template.Span.IsValid():
		r.errorf(root.Pairs[0].KeySpan, "add `template: PATH`, or `stack: NAME` for a stack of hotc.yaml", "the test does not say what it tests")
	}
	t.Values = valuesIn(file)
	return t, ir.Merge(r.findings)
}

func (r *reader) answers(otherwise answers.File, e *ir.Expr) answers.File {
	if e.Get("answers") == nil {
		return otherwise
	}
	said, faults := answers.Read(e.Get("answers"))
	r.findings = append(r.findings, faults...)
	return said
}

func (r *reader) step(e *ir.Expr, earlier Inputs, said answers.File) Step {
	s := Step{Name: textOf(e.Get("name")), Inputs: r.inputs(earlier, e), Answers: r.answers(said, e), Moves: r.pairs(e.Get("moved"))}
	s.Fails = setup.Text{Value: r.word(e.Get("fails")), Span: e.Get("fails").Place()}
	for _, item := range e.Get("allow_data_loss").OneOrMany() {
		s.AllowDataLoss = append(s.AllowDataLoss, ir.Address(r.word(item)))
	}
	for _, item := range e.Get("assert").OneOrMany() {
		a, faults := query.CompileAssertion(textOf(item).Value, item.Span)
		if r.findings = append(r.findings, OfConfig(faults)...); a != nil {
			s.Assertions = append(s.Assertions, Assertion{a, item.Span})
		}
	}
	return s
}

// OfConfig gives findings about an expression their rule.
func OfConfig(faults []ir.Diagnostic) []ir.Diagnostic {
	for i := range faults {
		faults[i].Rule = rulename.Config
	}
	return faults
}

// valuesIn returns the entries of each map that is under a key, whatever that is, since the key may be misspelt.
func valuesIn(file *ir.File) (values []*ir.Binding) {
	document, _ := syntax.Parse(file, syntax.Options{})
	for _, e := range append([]*ir.Expr{document.Root}, document.Root.Get("steps").OneOrMany()...) {
		for _, section := range e.Entries() {
			for _, p := range section.Value.Entries() {
				if section.Key != "answers" && section.Key != "moved" && section.Key != "steps" {
					values = append(values, &ir.Binding{Name: p.Key, NameSpan: p.KeySpan, Value: p.Value.Data()})
				}
			}
		}
	}
	return values
}
