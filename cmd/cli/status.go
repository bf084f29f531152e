package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hotc-project/hotc/cmd/cli/internal/report"
	"github.com/hotc-project/hotc/internal/phrase"
	"github.com/hotc-project/hotc/runtime"
)

type statusOptions struct {
	stack  stackFlags
	check  bool
	format string
}

func statusCommand() *cobra.Command {
	var o statusOptions
	cmd := &cobra.Command{
		Use:   "status [--stack NAME]",
		Short: "List the stacks, or the resources of one",
		Long: "List the backend's stacks, with how the last run on each ended and who holds its\n" +
			"lock. With --stack, list that stack's resources too.",
		Example: examples(
			"hotc status --backend sim",
			"hotc status --stack web --backend openstack --check",
		),
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE:              func(cmd *cobra.Command, _ []string) error { return o.run(cmd.Context()) },
	}
	o.stack.add(cmd)
	addFormat(cmd, &o.format)
	cmd.Flags().BoolVar(&o.check, "check", false, "compare each resource with the cloud, and fail if one has drifted, is gone or is in error")
	return cmd
}

func (o *statusOptions) run(ctx context.Context) error {
	if o.check {
		if err := o.stack.requireName(); err != nil {
			return err
		}
	}
	c, err := o.stack.locate()
	if err != nil {
		return err
	}
	b, err := c.Open(ctx)
	if err != nil {
		return err
	}
	result, err := b.Status(ctx, runtime.StatusRequest{Stack: o.stack.Stack, Check: o.check, IgnoreDrift: c.IgnoreDrift})
	if err != nil {
		return o.stack.named(err)
	}
	if err := o.print(result.Stacks); err != nil {
		return err
	}
	if o.check {
		return troubles(result.Stacks[0])
	}
	return nil
}

func (o *statusOptions) print(stacks []runtime.Stack) error {
	if o.format == formatJSON {
		return report.WriteJSON(os.Stdout, runtime.StatusResult{Stacks: append([]runtime.Stack{}, stacks...)})
	}
	if len(stacks) == 0 {
		notef("there are no stacks")
	}
	return show(os.Stdout, func(p *report.Printer) {
		for _, s := range stacks {
			p.Stack(s)
		}
	})
}

// troubles returns the error for what a check found.
func troubles(s runtime.Stack) error {
	if s.Condition == runtime.Unknown {
		return fmt.Errorf("stack %q cannot be checked, since its state cannot be read", s.Name)
	}
	drifted, faulty := 0, 0
	for _, r := range s.Resources {
		if r.Gone || len(r.Drift) > 0 {
			drifted++
		}
		if r.Faulty {
			faulty++
		}
	}
	var found []string
	if drifted > 0 {
		found = append(found, phrase.Count(drifted, "resource")+" changed outside hotc")
	}
	if faulty > 0 {
		found = append(found, "the cloud has "+phrase.Count(faulty, "resource")+" in error")
	}
	if found == nil {
		return nil
	}
	return errors.New(strings.Join(found, ", and "))
}
