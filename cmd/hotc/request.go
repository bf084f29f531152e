package main

import (
	"context"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hotc-project/hotc/analyzer"
	"github.com/hotc-project/hotc/cmd/hotc/internal/live"
	"github.com/hotc-project/hotc/cmd/hotc/internal/report"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/ir/check"
	"github.com/hotc-project/hotc/ir/eval"
	"github.com/hotc-project/hotc/runtime"
)

// requestFlags are those that preview and apply share.
type requestFlags struct {
	stack  stackFlags
	inputs inputFlags
	forbid []string
	format string
}

func (f *requestFlags) add(cmd *cobra.Command) {
	f.stack.add(cmd)
	f.inputs.add(cmd)
	addFormat(cmd, &f.format)
	cmd.Flags().StringSliceVar(&f.forbid, "forbid", nil, "fail before anything is touched if one of these `ACTIONS` may be needed, as in replace,delete")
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
// errors among them the error is runtime.ErrFailed.
func (f *requestFlags) prepare(path string) (r request, err error) {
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
	s.Backend = r.backend.name
	var graph *ir.Graph
	graph, r.findings = s.check(eval.Options{StackName: f.stack.name, RequireValues: true})
	r.findings.List = ir.Merge(r.findings.List, unrunnable(s.Unit))
	tell(func(p *report.Printer) { p.Diagnostics(r.findings, ir.Warning) })
	if ir.HasErrors(r.findings.List) {
		return r, runtime.ErrFailed
	}
	r.Stack, r.Program, r.Target = f.stack.name, s.Program, s.Target
	r.unit = s.Unit
	r.Admit = analyzer.Gate(s.Unit, graph)
	return r, nil
}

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
