package cli

import (
	"context"
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"github.com/hotc-project/hotc/cmd/cli/internal/preview"
	"github.com/hotc-project/hotc/cmd/cli/internal/report"
	"github.com/hotc-project/hotc/driver"
	"github.com/hotc-project/hotc/internal/rulename"
	"github.com/hotc-project/hotc/internal/usage"
	"github.com/hotc-project/hotc/ir"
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
	o.stack.addAll(cmd, append(ofOneStack, "sim-answers")...)
	cmd.Flags().BoolVar(&o.showSecrets, "show-secrets", false, "print secret outputs in full")
	cmd.Flags().Var(&o.reviewed, "reviewed", "fail before anything is touched if the run would do more than the preview's JSON in this `FILE` shows")
	completeFlag(cmd, "reviewed", files("json"))
	return cmd
}

func (o *applyOptions) run(ctx context.Context, path string) error {
	b, requests, err := o.start(applying, path)
	if err != nil {
		b.fail(err)
	} else if !o.stack.all || o.checkAll(ctx, b, requests) {
		b.each(ctx, o.control.atOnce(), func(ctx context.Context, end *outcome) {
			run := o.check(ctx, b, requests[end.location.Stack], end)
			if end.showFindings(); end.err == nil {
				o.apply(ctx, run, end)
			}
		})
	}
	return b.conclude(o.format, func(end *outcome, p *report.Printer) {
		if end.err == nil {
			p.Done(end.where(), end.result.Changes)
			p.Outputs(end.result.Outputs, o.showSecrets)
		}
	})
}

// checkAll finds the mistakes of every stack before the first is touched, and all that --reviewed and
// --forbid refuse. It leaves the outcomes of the stacks that have any.
func (o *applyOptions) checkAll(ctx context.Context, b *batch, requests map[string]driver.Request) bool {
	ahead, users := previews{}, b.order.Reversed().Waits
	for _, stack := range b.order.Stacks {
		request, end := requests[stack], b.outcome(stack)
		request.Ahead, ahead[stack] = ahead, unforeseen
		run := o.check(ctx, b, request, end)
		if end.err == nil {
			_, end.err = o.control.controls(run.Backend)
		}
		if end.err == nil && (users[stack] != nil || o.reviewed != "" || o.forbid != nil) {
			result, err := run.Preview(ctx) // any other failure is met when the stack's turn comes
			if ahead.add(stack, result, err); slices.ContainsFunc(result.Diagnostics, isOutOfBounds) {
				end.result, end.err = runtime.Result{Site: result.Site, Diagnostics: result.Diagnostics}, err
			}
		}
		if errors.As(end.err, &usage.Error{}) {
			b.fail(end.err)
			break
		}
		if end.err != nil {
			end.showFindings()
			b.ends = append(b.ends, end)
		}
	}
	return b.ends == nil
}

func isOutOfBounds(d ir.Diagnostic) bool {
	return d.Rule == rulename.NotReviewed || d.Rule == rulename.ForbiddenChange
}

func (o *applyOptions) check(ctx context.Context, b *batch, request driver.Request, end *outcome) *driver.Run {
	run := b.prepare(ctx, request, end)
	if end.showSecrets = o.showSecrets; end.err == nil && run.Refused() {
		end.err = runtime.ErrFailed
	}
	if end.err == nil && o.reviewed != "" {
		run.Settings.Reviewed, end.err = preview.Read(string(o.reviewed), end.location.Stack)
	}
	return run
}

func (o *applyOptions) apply(ctx context.Context, run *driver.Run, end *outcome) {
	if end.err = o.answers.load(&run.Connection, run.Checked.Graph, &end.findings); end.err != nil {
		return
	}
	end.result, end.err = o.control.perform(ctx, run.Backend, end, func(ctx context.Context, controls runtime.Controls) (runtime.Result, error) {
		controls.AllowDataLoss = o.allowDataLoss
		run.Settings.Controls = controls
		return run.Apply(ctx)
	})
}
