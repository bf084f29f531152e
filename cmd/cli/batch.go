package cli

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/hotc-project/hotc/cmd/cli/internal/order"
	"github.com/hotc-project/hotc/cmd/cli/internal/report"
	"github.com/hotc-project/hotc/internal/usage"
	"github.com/hotc-project/hotc/runtime"
)

// stacksAtOnce bounds a run of all stacks, each of which makes many calls at once itself.
const stacksAtOnce = 8

// addAll adds --all, after the flags that are about one stack.
func (f *stackFlags) addAll(cmd *cobra.Command, ofOneStack ...string) {
	cmd.Flags().BoolVar(&f.all, "all", false, "take every stack of hotc.yaml, in the order that their from_outputs give")
	for _, name := range append(ofOneStack, "stack") {
		cmd.MarkFlagsMutuallyExclusive("all", name)
	}
}

// A batch is the stacks that a preview, an apply or a destroy works on: one, or with --all a project's.
type batch struct {
	workspace

	command command
	flags   *stackFlags
	order   order.Order
	ends    []*outcome // in the stacks' order
}

func (f *stackFlags) batch(c command, inputs *inputFlags, path string) (*batch, error) {
	w, err := newWorkspace(inputs)
	b := &batch{workspace: w, command: c, flags: f, order: order.Order{Stacks: []string{f.Stack}}}
	switch {
	case err != nil:
	case !f.all:
		err = f.requireName()
	case path != "":
		err = usage.Errorf("--all takes the stacks from hotc.yaml, and no template or plan")
	default:
		b.order, err = order.Of(w.Project(""))
	}
	return b, err
}

// outcome returns that of a stack on which nothing has been done yet.
func (b *batch) outcome(stack string) *outcome {
	end := &outcome{command: b.command, location: b.flags.Location, amongOthers: b.flags.all, findings: report.Findings{Dir: b.dir}}
	end.location.Stack = stack
	return end
}

// fail ends the batch before it has begun.
func (b *batch) fail(err error) {
	b.ends = []*outcome{{command: b.command, location: b.flags.Location, err: err}}
}

// each works on the stacks. A stack is left out if one that it waits for has failed.
// A preview goes on all the same.
func (b *batch) each(ctx context.Context, atOnce int, work func(context.Context, *outcome)) {
	if b.flags.all && b.command != previewing { // or a signal would stop only the stacks that are under way
		var release func()
		ctx, release = interruptible(ctx, func(string) {})
		defer release()
	}
	ends := map[string]*outcome{}
	b.ends = nil
	for _, stack := range b.order.Stacks {
		ends[stack] = b.outcome(stack)
		b.ends = append(b.ends, ends[stack])
	}
	errs := b.order.Each(atOnce, func(stack string) error {
		end := ends[stack]
		if ctx.Err() != nil {
			end.err = errors.New("it was not begun, since the run was interrupted")
		} else if work(ctx, end); b.command == previewing {
			return nil
		}
		return end.err
	})
	for stack, err := range errs {
		ends[stack].err = cmp.Or(ends[stack].err, err)
	}
}

// conclude says on standard error what went wrong, prints the results on standard
// output, as JSON or by calling text, and returns the command's error.
func (b *batch) conclude(format string, text func(*outcome, *report.Printer)) (err error) {
	if first := b.ends[0].err; errors.As(first, &usage.Error{}) && len(b.ends) == 1 {
		return first
	}
	for i, end := range b.ends {
		tell(end.explain)
		if format != formatJSON {
			err = cmp.Or(err, show(os.Stdout, func(p *report.Printer) {
				if i > 0 {
					p.Linef("")
				}
				text(end, p)
			}))
		}
		switch {
		case errors.Is(end.err, runtime.ErrFailed):
			err = errReported
		case end.err != nil && end.amongOthers:
			notef("hotc: stack %q: %v", end.location.Stack, end.err)
			err = errReported
		default:
			err = cmp.Or(end.err, err)
		}
	}
	if format == formatJSON {
		err = cmp.Or(err, b.writeJSON(os.Stdout))
	}
	return err
}

// batchJSON is what --format json prints with --all.
type batchJSON struct {
	Stacks []outcomeJSON `json:"stacks"`
}

func (b *batch) writeJSON(w io.Writer) error {
	var all batchJSON
	for _, end := range b.ends {
		all.Stacks = append(all.Stacks, end.json())
	}
	if b.flags.all {
		return report.WriteJSON(w, all)
	}
	return report.WriteJSON(w, all.Stacks[0])
}
