package cli

import (
	"context"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hotc-project/hotc/analyzer"
	"github.com/hotc-project/hotc/cmd/cli/internal/live"
	"github.com/hotc-project/hotc/cmd/cli/internal/report"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/ir/check"
	"github.com/hotc-project/hotc/ir/eval"
	"github.com/hotc-project/hotc/runtime"
)

// requestFlags are those that preview and apply share.
type requestFlags struct {
	stack                stackFlags
	inputs               inputFlags
	forbid               []string
	allowDataLoss        addressPatterns
	existing, plainState bool
	format               string
}

func (f *requestFlags) add(cmd *cobra.Command) {
	f.stack.add(cmd)
	f.inputs.add(cmd)
	addFormat(cmd, &f.format)
	addAllowDataLoss(cmd, &f.allowDataLoss, &f.stack)
	flags := cmd.Flags()
	flags.BoolVar(&f.existing, "existing", false, "keep the parameters that the last apply took from flags, unless they are given anew")
	flags.BoolVar(&f.plainState, "plain-state", false, "do not encrypt a new or plain state, even if it holds secrets")
	flags.StringSliceVar(&f.forbid, "forbid", nil, "fail before anything is touched if one of these `ACTIONS` may be needed, as in replace,delete")
	completeFlag(cmd, "forbid", commaList(forbiddable))
}

var forbiddable = []string{string(runtime.Create), string(runtime.Update), string(runtime.Replace), string(runtime.Delete)}

// A request is a stack that has passed the checks with its final values.
type request struct {
	runtime.ApplyRequest

	backend  *backend
	unit     *check.Unit
	findings report.Findings
}

// prepare reads a plan, a template or a stack of hotc.yaml, checks it and shows what it finds. With
// errors among them the error is runtime.ErrFailed, but for a refusal, which leaves a stack to preview.
func (f *requestFlags) prepare(ctx context.Context, path string) (r request, err error) {
	if err := f.stack.requireName(); err != nil {
		return r, err
	}
	for _, name := range f.forbid {
		if !slices.Contains(forbiddable, name) {
			return r, usagef("--forbid: %q is no action; choose from %s", name, strings.Join(forbiddable, ", "))
		}
		r.Forbid = append(r.Forbid, runtime.Action(name))
	}
	s, err := loadStack(f.stack.name, path, &f.inputs)
	if err != nil {
		return r, err
	}
	if r.backend, err = f.stack.choose(s.Backend); err != nil {
		return r, err
	}
	var unseen []*ir.Parameter
	if f.existing {
		values, err := existingParameters(ctx, r.backend, &f.stack)
		if err != nil {
			return r, err
		}
		unseen = s.keep(values)
	}
	s.Backend = r.backend.name
	var graph *ir.Graph
	graph, r.findings = s.check(eval.Options{StackName: f.stack.name, RequireValues: true})
	checked := ir.Merge(excuse(r.findings.List, unseen), unrunnable(s.Unit))
	r.findings.List = ir.Merge(checked, s.wrongStack(f.stack.name))
	tell(func(p *report.Printer) { p.Diagnostics(r.findings, ir.Warning) })
	if ir.HasErrors(checked) {
		return r, runtime.ErrFailed
	}
	r.Stack, r.Program, r.Target = f.stack.name, s.Program, s.Target
	r.AllowDataLoss, r.PlainState = f.allowDataLoss, f.plainState
	r.unit = s.Unit
	r.Admit = analyzer.Gate(s.Unit, graph)
	return r, nil
}

// refused reports whether the stack may not be applied, whatever the backend says.
func (r *request) refused() bool { return ir.HasErrors(r.findings.List) }

// checkLive holds a stack to what the cloud has now. A cloud that cannot be asked
// stops nothing, since the run will meet that itself if it matters.
func (r *request) checkLive(ctx context.Context, stack *stackFlags, changes func() []runtime.Change) []ir.Diagnostic {
	if !r.backend.isCloud {
		return nil
	}
	cloud, err := r.backend.available(ctx, stack, r.findings.Graphs[0])
	if err != nil {
		notef("names and quotas are not checked: %v", err)
		return nil
	}
	return live.Compare(r.unit, r.Stack, cloud, changes)
}
