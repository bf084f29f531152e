package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/hotc-project/hotc/cmd/hotc/internal/report"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime"
)

type applyOptions struct {
	requestFlags

	control controlFlags
	answers answerFlags
}

func applyCommand() *cobra.Command {
	var o applyOptions
	cmd := &cobra.Command{
		Use:   "apply [PLAN|TEMPLATE] --stack NAME",
		Short: "Create a stack, or update it to match",
		Long: "Repeat the checks with the final values, then create or update the stack. A run\n" +
			"that fails or is interrupted is not rolled back: the next one goes on from\n" +
			"what exists. With a plan, -e gives parameters only. With neither a plan nor a\n" +
			"template, the stack is that of hotc.yaml.",
		Example: examples(
			"hotc apply --stack web --backend sim -e env.yaml main.yaml",
			"hotc apply --stack web --backend openstack --os-cloud prod",
			"hotc apply --stack web --parameter-env password=PASSWORD --yes plan.json",
		),
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: oneDocument,
		RunE:              func(cmd *cobra.Command, args []string) error { return o.run(cmd.Context(), first(args)) },
	}
	o.add(cmd)
	o.control.add(cmd)
	o.answers.add(cmd)
	return cmd
}

func (o *applyOptions) run(ctx context.Context, path string) error {
	r, err := o.prepare(path)
	if err == nil {
		err = o.answers.load(r.backend, &o.stack, &r.findings)
	}
	end := outcome{checked: r.findings, err: err}
	if err == nil {
		apply := func(ctx context.Context, b runtime.Backend, controls runtime.Controls) (runtime.Result, error) {
			found := r.checkLive(ctx, &o.stack, func() []runtime.Change {
				preview, _ := b.Preview(ctx, runtime.ApplyRequest{Stack: r.Stack, Program: r.Program, Target: r.Target}) // Apply reports its errors
				return preview.Changes
			})
			if ir.HasErrors(found) {
				return runtime.Result{Diagnostics: found}, runtime.ErrFailed
			}
			r.Controls = controls
			result, err := b.Apply(ctx, r.ApplyRequest)
			result.Diagnostics = append(result.Diagnostics, found...)
			return result, err
		}
		end.result, end.err = o.control.perform(ctx, r.backend, &o.stack, apply)
	}
	return end.conclude(o.format, true, func(p *report.Printer) {
		if end.err == nil {
			p.Done(r.Stack, end.result.Changes)
			p.Outputs(end.result.Outputs)
		}
	})
}
