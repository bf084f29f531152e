package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/hotc-project/hotc/cmd/cli/internal/order"
	"github.com/hotc-project/hotc/cmd/cli/internal/report"
	"github.com/hotc-project/hotc/driver"
	"github.com/hotc-project/hotc/internal/phrase"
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
	o.stack.addAll(cmd, "sim-answers")
	return cmd
}

func (o *destroyOptions) run(ctx context.Context) error {
	b, err := o.stack.batch(destroying, &inputFlags{}, "")
	if err != nil {
		return err
	}
	if err := o.destroyEach(ctx, b); err != nil {
		b.fail(err)
	}
	return b.conclude(o.format, func(end *outcome, p *report.Printer) {
		if end.err == nil && !end.absent {
			p.Done(end.where(), end.result.Changes)
		}
	})
}

// destroyEach returns an error if it cannot begin.
func (o *destroyOptions) destroyEach(ctx context.Context, b *batch) (err error) {
	connections := map[string]driver.Connection{}
	for _, stack := range b.order.Stacks {
		if connections[stack], err = b.Locate(b.outcome(stack).location); err != nil {
			return err
		}
		if _, err := o.control.controls(connections[stack].Backend); err != nil && o.stack.all {
			return err
		}
	}
	if all, err := order.Of(b.Project("")); err == nil && !o.stack.all {
		if users := all.Reversed().Waits[o.stack.Stack]; users != nil {
			notef("warning: the outputs of %q are used by %s; --all destroys those first", o.stack.Stack, phrase.List(users))
		}
	}
	b.order = b.order.Reversed()
	b.each(ctx, o.control.atOnce(), func(ctx context.Context, end *outcome) { o.destroy(ctx, connections[end.location.Stack], end) })
	return nil
}

func (o *destroyOptions) destroy(ctx context.Context, c driver.Connection, end *outcome) {
	end.location = c.Location
	if end.err = o.answers.load(&c, nil, &end.findings); end.err != nil {
		return
	}
	end.result, end.err = o.control.perform(ctx, c.Backend, end, func(ctx context.Context, controls runtime.Controls) (runtime.Result, error) {
		b, err := c.Open(ctx)
		if err != nil {
			return runtime.Result{}, err
		}
		controls.AllowDataLoss = o.allowDataLoss
		return b.Destroy(ctx, runtime.DestroyRequest{Stack: c.Location.Stack, Controls: controls})
	})
	// Not a failure, so that a job which was cancelled at the very end can be run again.
	if end.absent = errors.Is(end.err, runtime.ErrNoStack); end.absent {
		notef("there is no %s, so nothing was deleted", end.where())
		end.err = nil
	}
}
