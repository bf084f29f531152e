package driver

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/hotc-project/hotc/analyzer"
	"github.com/hotc-project/hotc/compiler"
	"github.com/hotc-project/hotc/internal/inspect"
	"github.com/hotc-project/hotc/internal/logins"
	"github.com/hotc-project/hotc/internal/rulename"
	"github.com/hotc-project/hotc/internal/setup"
	"github.com/hotc-project/hotc/internal/usage"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/ir/catalog"
	"github.com/hotc-project/hotc/runtime"
)

// DefaultTimeout is the time limit that Heat gives a stack, and that templates are written for.
const DefaultTimeout = 60 * time.Minute

// A Request names a stack, and says what it should be.
type Request struct {
	Location Location
	// Inputs are as for [Driver.Load].
	Inputs compiler.Inputs
	// Existing keeps the parameters that the last apply took from flags, unless they are given anew.
	Existing bool
	// Ahead holds the previews of the stacks that are to be applied before this one, by name. An
	// output that they would change has its new value, or none yet. Such a run cannot be applied.
	Ahead map[string]runtime.Result
	// Settings go to the backend. The driver sets their Stack, Program, Target and Admit.
	Settings runtime.ApplyRequest
}

// A Run is a stack that has been checked with its final values.
type Run struct {
	Connection
	// Checked has the graph, and all that was found.
	Checked analyzer.Result
	// Settings are what the backend is asked. A caller may still set their Controls.
	Settings runtime.ApplyRequest

	note      func(string)
	available *catalog.Target // what the cloud had at the last live check
	foreseen  bool            // it rests on previews of other stacks
}

// Prepare loads a stack and checks it. If that finds errors, the error is [runtime.ErrFailed]
// and the run only holds them. A stack that may be previewed but not applied is no error yet.
func (d *Driver) Prepare(ctx context.Context, request Request) (*Run, error) {
	r, at := &Run{Settings: request.Settings, note: d.note, foreseen: len(request.Ahead) > 0}, request.Location
	if at.Stack == "" {
		return r, usage.Errorf("name the stack with --stack NAME")
	}
	s, err := d.load(at.Stack, request.Inputs)
	if err != nil {
		return r, err
	}
	if r.Connection, err = d.locateSource(at, &s); err != nil {
		return r, err
	}
	values, lacking := d.follow(ctx, &s, request, r.Connection)
	s.give(values)
	var hidden []*ir.Parameter
	if request.Existing {
		values, err := r.existingParameters(ctx, request.Settings.FromHeat)
		if err != nil {
			return r, err
		}
		hidden = s.keep(values)
	}
	s.Backend = r.Backend.Name
	options := d.CheckOptions(s.Unit)
	options.Eval.StackName, options.Eval.RequireValues = at.Stack, true
	r.Checked = analyzer.Check(s.Unit, options)
	if s.planned != nil {
		lacking = append(lacking, s.planned.Lacking(r.Checked.Graph)...)
	}
	found := ir.Merge(withoutDemandsFor(hidden, r.Checked.Diagnostics), inspect.Unrunnable(s.Findings), lacking)
	if r.Checked.Diagnostics = ir.Merge(found, s.wrongStack(at.Stack)); ir.HasErrors(found) {
		return r, runtime.ErrFailed
	}
	r.Settings = with(r.Settings, s.Deployment)
	r.Settings.Stack, r.Settings.Program, r.Settings.Target = at.Stack, s.Program, s.Target
	r.Settings.Admit = analyzer.Gate(s.Unit, r.Checked.Graph)
	r.Settings.Settle = func(found []ir.Diagnostic) []ir.Diagnostic { return setup.Settle(s.Directives, found) }
	return r, nil
}

// locateSource also heeds what a plan says, and the hotc.yaml of the template's own project.
func (d *Driver) locateSource(at Location, s *source) (Connection, error) {
	entry, _ := s.project.Deployment(at.Stack)
	here, _ := d.Project("").Deployment(at.Stack)
	if s.planned != nil {
		at.Backend = cmp.Or(at.Backend, s.Backend)
	}
	at.Backend = cmp.Or(at.Backend, entry.Backend, here.Backend, s.Backend)
	return d.locate(at, s.Deployment.Home, entry.Home)
}

func (s *source) wrongStack(name string) []ir.Diagnostic {
	if s.planned == nil || s.planned.Stack == "" || s.planned.Stack == name {
		return nil
	}
	d := ir.Errorf(rulename.WrongStack, ir.Span{}, "the plan was built for stack %q, not for %q", s.planned.Stack, name)
	d.Effect = fmt.Sprintf("%q would get the template and the values of %q", name, s.planned.Stack)
	return []ir.Diagnostic{d.Helpf("build the plan with --stack %s, or run this one with --stack %s", name, s.planned.Stack)}
}

// Refused reports whether the stack may not be applied, whatever the backend says.
func (r *Run) Refused() bool { return ir.HasErrors(r.Checked.Diagnostics) }

// Preview fails with every reason for which Apply would refuse to start, and still gives the changes.
func (r *Run) Preview(ctx context.Context) (runtime.Result, error) {
	if r.Settings.Program == nil {
		return runtime.Result{}, runtime.ErrFailed
	}
	ctx = logins.Shared(ctx)
	b, err := r.Open(ctx)
	if err != nil {
		return runtime.Result{}, err
	}
	result, err := b.Preview(ctx, r.Settings)
	if err != nil && !errors.Is(err, runtime.ErrFailed) {
		return result, err
	}
	found := r.checkLive(ctx, result)
	result = r.withQuota(result)
	if result.Diagnostics = append(result.Diagnostics, found...); r.Refused() || ir.HasErrors(found) {
		return result, runtime.ErrFailed
	}
	return result, err
}

// Apply creates or updates the stack, unless the cloud lacks a name or a quota that it needs.
func (r *Run) Apply(ctx context.Context) (runtime.Result, error) {
	if r.Settings.Program == nil || r.Refused() {
		return runtime.Result{}, runtime.ErrFailed
	}
	if r.foreseen {
		return runtime.Result{}, errors.New("a run that rests on previews of other stacks cannot be applied")
	}
	ctx = logins.Shared(ctx)
	b, err := r.Open(ctx)
	if err != nil {
		return runtime.Result{}, err
	}
	var found []ir.Diagnostic
	result, err := b.Apply(ctx, r.checkingFirst(func(preview runtime.Result) bool {
		found = r.checkLive(ctx, preview)
		return !ir.HasErrors(found)
	}))
	if result.Diagnostics = append(result.Diagnostics, found...); ir.HasErrors(found) {
		return result, runtime.ErrFailed
	}
	return result, err
}
