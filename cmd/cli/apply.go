package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/hotc-project/hotc/cmd/cli/internal/preview"
	"github.com/hotc-project/hotc/cmd/cli/internal/report"
	"github.com/hotc-project/hotc/runtime"
)

type applyOptions struct {
	requestFlags

	control     controlFlags
	answers     answerFlags
	showSecrets bool
	reviewed    fileName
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
			"hotc apply --stack web --reviewed preview.json --yes plan.json",
		),
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: oneDocument,
		RunE:              func(cmd *cobra.Command, args []string) error { return o.run(cmd.Context(), first(args)) },
	}
	o.add(cmd)
	o.control.add(cmd)
	o.answers.add(cmd)
	cmd.Flags().BoolVar(&o.showSecrets, "show-secrets", false, "print secret outputs in full")
	cmd.Flags().Var(&o.reviewed, "reviewed", "fail before anything is touched if the run would do more than the preview's JSON in this `FILE` shows")
	completeFlag(cmd, "reviewed", files("json"))
	return cmd
}

func (o *applyOptions) run(ctx context.Context, path string) error {
	run, end := o.prepare(ctx, applying, path)
	end.showSecrets = o.showSecrets
	if end.err == nil && run.Refused() {
		end.err = runtime.ErrFailed
	}
	if end.err == nil && o.reviewed != "" {
		run.Settings.Reviewed, end.err = preview.Read(string(o.reviewed))
	}
	if end.err == nil {
		end.err = o.answers.load(&run.Connection, &end.findings)
	}
	if end.err == nil {
		end.result, end.err = o.control.perform(ctx, run.Backend, end, func(ctx context.Context, controls runtime.Controls) (runtime.Result, error) {
			controls.AllowDataLoss = o.allowDataLoss
			run.Settings.Controls = controls
			return run.Apply(ctx)
		})
	}
	return end.conclude(o.format, func(p *report.Printer) {
		if end.err == nil {
			p.Done(end.where(), end.result.Changes)
			p.Outputs(end.result.Outputs, o.showSecrets)
		}
	})
}
