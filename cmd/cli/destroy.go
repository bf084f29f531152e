package cli

import (
	"context"
	"errors"
	"os"

	"github.com/spf13/cobra"

	"github.com/hotc-project/hotc/cmd/cli/internal/report"
	"github.com/hotc-project/hotc/runtime"
)

type destroyOptions struct {
	stack         stackFlags
	control       controlFlags
	answers       answerFlags
	allowDataLoss addressPatterns
	format        string
}

func destroyCommand() *cobra.Command {
	var o destroyOptions
	cmd := &cobra.Command{
		Use:   "destroy --stack NAME",
		Short: "Delete a stack",
		Long:  "Delete a stack's resources and its state. It needs no plan or template.",
		Example: examples(
			"hotc destroy --stack web --backend sim",
			"hotc destroy --stack web --backend openstack --os-cloud prod --yes",
		),
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE:              func(cmd *cobra.Command, _ []string) error { return o.run(cmd.Context()) },
	}
	o.stack.add(cmd)
	o.control.add(cmd)
	o.answers.add(cmd)
	addAllowDataLoss(cmd, &o.allowDataLoss, &o.stack)
	addFormat(cmd, &o.format)
	return cmd
}

func (o *destroyOptions) run(ctx context.Context) error {
	if err := o.stack.requireName(); err != nil {
		return err
	}
	c, err := o.stack.locate()
	if err != nil {
		return err
	}
	destroy := func(ctx context.Context, controls runtime.Controls) (runtime.Result, error) {
		b, err := c.Open(ctx)
		if err != nil {
			return runtime.Result{}, err
		}
		controls.AllowDataLoss = o.allowDataLoss
		return b.Destroy(ctx, runtime.DestroyRequest{Stack: c.Location.Stack, Controls: controls})
	}
	end := outcome{command: destroying, location: c.Location}
	end.findings.Dir, _ = os.Getwd() // without it, paths are shown in full
	if end.err = o.answers.load(&c, &end.findings); end.err == nil {
		end.result, end.err = o.control.perform(ctx, c.Backend, &end, destroy)
	}
	// Not a failure, so that a job which was cancelled at the very end can be run again.
	absent := errors.Is(end.err, runtime.ErrNoStack)
	if absent {
		notef("there is no %s, so nothing was deleted", end.where())
		end.err = nil
	}
	return end.conclude(o.format, func(p *report.Printer) {
		if end.err == nil && !absent {
			p.Done(end.where(), end.result.Changes)
		}
	})
}
