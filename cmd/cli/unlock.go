package cli

import (
	"context"
	"os"

	"github.com/spf13/cobra"

	"github.com/hotc-project/hotc/cmd/cli/internal/report"
	"github.com/hotc-project/hotc/runtime"
)

func unlockCommand() *cobra.Command {
	var stack stackFlags
	cmd := &cobra.Command{
		Use:   "unlock --stack NAME",
		Short: "Take a stack's lock from a run that is dead",
		Long: "Remove a stack's lock at once. A dead run's lock also expires by itself. Make\n" +
			"sure that the holder is dead: two runs on one stack can make things twice.\n" +
			"On heat, which has no lock of hotc's, cancel the operation under way.",
		Example: examples(
			"hotc status --stack web --backend openstack",
			"hotc unlock --stack web --backend openstack",
		),
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE:              func(cmd *cobra.Command, _ []string) error { return unlock(cmd.Context(), &stack) },
	}
	stack.add(cmd)
	return cmd
}

func unlock(ctx context.Context, stack *stackFlags) error {
	if err := stack.requireName(); err != nil {
		return err
	}
	b, err := stack.open(ctx)
	if err != nil {
		return err
	}
	result, err := b.Unlock(ctx, runtime.UnlockRequest{Stack: stack.Stack})
	if err != nil {
		return stack.named(err)
	}
	return show(os.Stdout, func(p *report.Printer) {
		if result.Holder == nil {
			p.Linef("stack %q was not locked", stack.Stack)
		} else {
			p.Linef("removed the lock of %s", result.Holder)
		}
	})
}
