package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/hotc-project/hotc/cmd/cli/internal/report"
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
	run, end := o.prepare(ctx, previewing, path)
	if end.err == nil {
		end.result, end.err = run.Preview(ctx)
	}
	return end.conclude(o.format, func(p *report.Printer) {
		if end.err == nil || len(end.result.Changes) > 0 {
			p.Preview(end.where(), end.result)
		}
	})
}
