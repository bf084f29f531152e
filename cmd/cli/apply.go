package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/hotc-project/hotc/cmd/cli/internal/report"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime"
)

type applyOptions struct {
	requestFlags

	control     controlFlags
	answers     answerFlags
	showSecrets bool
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
			"hotc apply --stack web --existing -P size=20 --allow-data-loss cache",
			"hotc apply --stack web --parameter-env password=PASSWORD --yes plan.json",
		),
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: oneDocument,
		RunE:              func(cmd *cobra.Command, args []string) error { return o.run(cmd.Context(), first(args)) },
	}
	o.add(cmd)
	o.control.add(cmd)
	o.answers.add(cmd)
	cmd.Flags().BoolVar(&o.showSecrets, "show-secrets", false, "print secret outputs in full")
	return cmd
}

func (o *applyOptions) run(ctx context.Context, path string) error {
	r, err := o.prepare(ctx, path)
	if err == nil && r.refused() {
		err = runtime.ErrFailed
	}
	if err == nil {
		err = o.answers.load(r.backend, &o.stack, &r.findings)
	}
	end := outcome{command: applying, stack: &o.stack, findings: r.findings, plainState: o.plainState, showSecrets: o.showSecrets, err: err}
	if err == nil {
		end.result, end.err = o.control.perform(ctx, r.backend, &end, func(ctx context.Context, b runtime.Backend, controls runtime.Controls) (runtime.Result, error) {
			return r.apply(ctx, b, &o.stack, controls)
		})
	}
	return end.conclude(o.format, func(p *report.Printer) {
		if end.err == nil {
			p.Done(end.where(), end.result.Changes)
			p.Outputs(end.result.Outputs, o.showSecrets)
		}
	})
}

// apply runs the request, unless the cloud lacks a name or a quota that it needs.
func (r *request) apply(ctx context.Context, b runtime.Backend, stack *stackFlags, controls runtime.Controls) (runtime.Result, error) {
	var preview runtime.Result
	found := r.checkLive(ctx, stack, func() []runtime.Change {
		preview, _ = b.Preview(ctx, runtime.ApplyRequest{Stack: r.Stack, Program: r.Program, Target: r.Target}) // Apply reports its errors
		return preview.Changes
	})
	if ir.HasErrors(found) {
		return runtime.Result{Site: preview.Site, Diagnostics: found}, runtime.ErrFailed
	}
	controls.AllowDataLoss = r.AllowDataLoss
	r.Controls = controls
	result, err := b.Apply(ctx, r.ApplyRequest)
	result.Diagnostics = append(result.Diagnostics, found...)
	return result, err
}
