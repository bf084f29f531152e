package trial

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"
	"sync/atomic"

	"github.com/hotc-project/hotc/cmd/cli/internal/preview"
	"github.com/hotc-project/hotc/cmd/cli/internal/report"
	"github.com/hotc-project/hotc/compiler/project"
	"github.com/hotc-project/hotc/driver"
	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/inspect"
	"github.com/hotc-project/hotc/internal/query"
	"github.com/hotc-project/hotc/internal/rulename"
	"github.com/hotc-project/hotc/internal/setup"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime"
	"github.com/hotc-project/hotc/runtime/sim"
)

const (
	// stackName is that of a stack that is not of hotc.yaml.
	stackName = "hotc-test"
	ruleHook  = "hook"
)

// A runner takes the steps of one test.
type runner struct {
	*driver.Driver

	test    *project.Test
	dir     string
	memory  *sim.Memory
	applied map[string]bool // the other stacks, whose outputs it takes
}

// An ending is what an apply came to.
type ending struct {
	runtime.Result

	findings report.Findings // its errors
	root     *ir.Stack       // with the final values, as far as it came
}

// step returns why a step failed, and whether the stack is as the next one expects.
func (r *runner) step(ctx context.Context, step project.Step) (_ report.Findings, goesOn bool) {
	request := r.request(cmp.Or(r.test.Stack.Value, stackName), step)
	if end, ok := r.applyOthers(ctx, request, step); !ok {
		return end.findings, false
	}
	end := r.apply(ctx, request, step)
	failed, errs := end.findings, end.findings.List
	switch expected := step.Fails; {
	case expected.Value == "" && errs != nil:
		return failed, false
	case expected.Value != "" && errs == nil:
		failed.List = []ir.Diagnostic{ir.Errorf(Rule, expected.Span, "the step was to fail with %s, but it was applied", expected.Value)}
		return failed, false
	case expected.Value != "" && !slices.ContainsFunc(errs, func(d ir.Diagnostic) bool { return d.Rule == expected.Value }):
		failed.List = append(errs, ir.Errorf(Rule, expected.Span, "the step was to fail with %s, but it failed with %s", expected.Value, errs[0].Rule))
		return failed, false
	}
	failed.List = end.assert(step)
	return failed, true
}

func (r *runner) request(stack string, step project.Step) (request driver.Request) {
	request.Location = driver.Location{Stack: stack, Backend: sim.Name, Memory: r.memory, Answers: step.Answers}
	request.Inputs.Template, request.Inputs.Parameters = step.Template.Value, step.Parameters
	request.Inputs.Environments = collect.Map(step.Environments, func(name setup.Text) string { return name.Value })
	settings := &request.Settings
	settings.PlainState, settings.Timeout, settings.AllowDataLoss = true, driver.DefaultTimeout, step.AllowDataLoss
	for _, m := range step.Moves {
		settings.Moves = append(settings.Moves, runtime.Move{From: ir.Address(m.Key.Value), To: ir.Address(m.Value.Value), Span: m.Key.Span})
	}
	if step.Fails.Value != ruleHook { // nobody is there to clear one
		settings.Clear = []runtime.Hook{{}}
	}
	return request
}

// applyOthers applies the stacks whose outputs a request takes, each once, unless it gives those parameters itself.
func (r *runner) applyOthers(ctx context.Context, request driver.Request, step project.Step) (end ending, ok bool) {
	entry, _ := r.Project("").Deployment(request.Location.Stack)
	for _, l := range entry.Links {
		if ir.ByName(request.Inputs.Parameters)[l.Parameter.Value] != nil || !collect.IsNew(r.applied, l.Stack) {
			continue
		}
		other := r.request(l.Stack, project.Step{})
		if end, ok = r.applyOthers(ctx, other, step); ok {
			end = r.apply(ctx, other, project.Step{Name: step.Name})
		}
		if len(end.findings.List) > 0 {
			d := ir.Errorf(Rule, l.Span, "stack %q cannot be applied, so it has no output for this test", l.Stack)
			end.findings.List = append(end.findings.List, d.Helpf("give %s a value under the test's parameters", l.Parameter.Value))
			return end, false
		}
	}
	return end, true
}

func (r *runner) apply(ctx context.Context, request driver.Request, step project.Step) (end ending) {
	run, err := r.Prepare(ctx, request)
	end.findings, end.root = report.Findings{Dir: r.dir}, &ir.Stack{}
	if checked := run.Checked; checked.Unit != nil {
		end.findings.Graphs, end.findings.Omitted, end.root = []*ir.Graph{checked.Graph}, checked.Unit.Findings, checked.Graph.Root
	}
	found := run.Checked.Diagnostics
	if err == nil {
		found = slices.Concat(found, step.Answers.Check(run.Checked.Graph))
	}
	if err == nil && !ir.HasErrors(found) {
		err = end.run(ctx, run)
		found = end.Diagnostics
	}
	if err != nil && !errors.Is(err, runtime.ErrFailed) {
		found = append(found, ir.Errorf(Rule, step.Name.Span, "the step cannot be run: %v", err))
	}
	end.findings.List = collect.Map(inspect.Errors(found), func(d ir.Diagnostic) ir.Diagnostic {
		switch d.Rule { // their help is about flags
		case rulename.MissingParameter:
			d = d.Helpf("give it a value under the test's parameters, or in an environment")
		case rulename.DataLoss:
			d = d.Helpf("give the step `moved` for a rename, `allow_data_loss` if the loss is meant, or `fails: data-loss` if it is to be refused")
		}
		if d.Span.IsValid() && d.Span.File == step.Name.Span.File {
			return d
		}
		return d.Also(step.Name.Span, "in this step")
	})
	return end
}

// run applies a stack, and keeps its final values and the differences that its preview showed.
func (end *ending) run(ctx context.Context, run *driver.Run) (err error) {
	var last atomic.Pointer[ir.Node]
	admit := run.Settings.Admit
	run.Settings.Admit = func(n *ir.Node) []ir.Diagnostic {
		if last.Store(n); admit == nil {
			return nil
		}
		return admit(n)
	}
	foreseen := map[ir.Address]runtime.Change{}
	run.Settings.Confirm = func(preview runtime.Result) bool {
		for _, c := range preview.Changes {
			foreseen[c.Address] = c
		}
		return true
	}
	end.Result, err = run.Apply(ctx)
	for i, c := range end.Changes {
		if shown, ok := foreseen[c.Address]; ok && (c.Action != runtime.Keep || shown.Action == runtime.Keep) {
			end.Changes[i].Diff, end.Changes[i].Causes = shown.Diff, shown.Causes
		}
	}
	for n := last.Load(); n != nil; n = n.Stack.Parent {
		end.root = n.Stack
	}
	return err
}

// assert returns a finding for each assertion that does not hold.
func (end *ending) assert(step project.Step) (failures []ir.Diagnostic) {
	if len(step.Assertions) == 0 {
		return nil
	}
	text, _ := json.Marshal(preview.Preview{Result: end.Result, Findings: end.findings}.JSON()) // a change holds only what is known
	changes, _ := ir.ParseJSON(string(text))
	outcome := query.Outcome{Resources: query.NewScope(end.root), Outputs: ir.Map(slices.Clone(end.Outputs.Entries())...), Changes: changes}
	for _, a := range step.Assertions {
		answer, facts := a.Ask(outcome)
		d := ir.Errorf(Rule, a.Span, "the assertion is false, in %q", step.Name.Value)
		switch {
		case answer.Truth == ir.Yes:
			continue
		case answer.Err != nil:
			d = ir.Errorf(Rule, a.Span, "the assertion has no answer, in %q: %v", step.Name.Value, answer.Err)
		case answer.Truth == ir.Maybe:
			d = ir.Errorf(Rule, a.Span, "the assertion reads a value that is not known, in %q", step.Name.Value)
		}
		for _, fact := range facts {
			d.Related = append(d.Related, ir.Related{Message: fact})
		}
		failures = append(failures, d)
	}
	return failures
}
