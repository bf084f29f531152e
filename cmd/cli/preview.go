package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/hotc-project/hotc/cmd/cli/internal/report"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime"
)

type previewOptions struct{ requestFlags }

func previewCommand() *cobra.Command {
	var o previewOptions
	cmd := &cobra.Command{
		Use:   "preview [PLAN|TEMPLATE] --stack NAME",
		Short: "Show what apply would change",
		Long: "Say for each resource whether apply would create, update, replace, delete or\n" +
			"keep it, and which property causes that. On a cloud, also check the names and\n" +
			"quotas that the stack uses. Whatever apply would refuse is an error here too.\n" +
			"Nothing is changed.",
		Example: examples(
			"hotc preview --stack web --backend sim -P size=3 main.yaml",
			"hotc preview --stack web --forbid replace,delete plan.json",
		),
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: oneDocument,
		RunE:              func(cmd *cobra.Command, args []string) error { return o.run(cmd.Context(), first(args)) },
	}
	o.add(cmd)
	return cmd
}

func (o *previewOptions) run(ctx context.Context, path string) error {
	r, err := o.prepare(ctx, path)
	var b runtime.Backend
	if err == nil {
		b, err = r.backend.connect(ctx, &o.stack)
	}
	end := outcome{command: previewing, stack: &o.stack, findings: r.findings, plainState: o.plainState, err: err}
	if err == nil {
		end.result, end.err = r.preview(ctx, b, &o.stack)
	}
	return end.conclude(o.format, func(p *report.Printer) {
		if end.err == nil || len(end.result.Changes) > 0 {
			p.Preview(end.where(), end.result)
		}
	})
}

// preview fails with every reason for which apply would refuse to start, and still gives the changes.
func (r *request) preview(ctx context.Context, b runtime.Backend, stack *stackFlags) (runtime.Result, error) {
	result, err := b.Preview(ctx, r.ApplyRequest)
	if err != nil && !errors.Is(err, runtime.ErrFailed) {
		return result, err
	}
	found := r.checkLive(ctx, stack, func() []runtime.Change { return result.Changes })
	if result.Diagnostics = append(result.Diagnostics, found...); r.refused() || ir.HasErrors(found) {
		return result, runtime.ErrFailed
	}
	return result, err
}
