package cli

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/spf13/cobra"

	"github.com/hotc-project/hotc/cmd/cli/internal/report"
	"github.com/hotc-project/hotc/driver"
	"github.com/hotc-project/hotc/internal/usage"
	"github.com/hotc-project/hotc/runtime"
)

type previewOptions struct {
	requestFlags

	save               fileName
	exitCode, showKept bool
}

func previewCommand() *cobra.Command {
	var o previewOptions
	cmd := &cobra.Command{
		Use:   "preview [PLAN|TEMPLATE] --stack NAME",
		Short: "Show what apply would change",
		Long: "Say what apply would create, update, replace or delete, with the old and the new\n" +
			"values. What erases data comes first. On a cloud, also check the names and\n" +
			"quotas that the stack uses. Whatever apply would refuse is an error here too.\n" +
			"Nothing is changed.",
		Example: examples(
			"hotc preview --stack web --backend sim -P size=3 main.yaml",
			"hotc preview --stack web --forbid replace,delete plan.json",
			"hotc preview --stack web --format markdown --save preview.json plan.json",
		),
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: oneDocument,
		RunE:              func(cmd *cobra.Command, args []string) error { return o.run(cmd.Context(), first(args)) },
	}
	o.add(cmd, formatMarkdown)
	o.stack.addAll(cmd, ofOneStack...)
	flags := cmd.Flags()
	flags.Var(&o.save, "save", "also write the preview as JSON to this `FILE`, for apply --reviewed")
	flags.BoolVar(&o.exitCode, "exit-code", false, "exit with 3 if there is anything to do")
	flags.BoolVar(&o.showKept, "show-kept", false, "also list the resources that stay as they are")
	completeFlag(cmd, "save", files("json"))
	return cmd
}

func (o *previewOptions) run(ctx context.Context, path string) error {
	b, requests, err := o.start(previewing, path)
	if err != nil {
		b.fail(err)
	} else {
		b.previewEach(ctx, requests)
	}
	err = b.conclude(o.format, func(end *outcome, p *report.Printer) {
		shown := end.preview(end.result, end.err)
		if shown.ShowKept, shown.Others = o.showKept, len(b.ends)-1; o.format == formatMarkdown {
			p.Verbatim(shown.Markdown())
		} else {
			shown.Text(p)
		}
	})
	if o.save != "" && !errors.As(err, &usage.Error{}) { // one that failed too, or an earlier one would pass for it
		if err := replaceFile(string(o.save), anyone, b.writeJSON); err != nil {
			return fmt.Errorf("cannot write the preview to %s: %w", o.save, err)
		}
	}
	if err == nil && o.exitCode && slices.ContainsFunc(b.ends, func(end *outcome) bool { return end.result.HasWork() }) {
		return errWork
	}
	return err
}

// previewEach gives each stack the previews of those before it.
func (b *batch) previewEach(ctx context.Context, requests map[string]driver.Request) {
	var mutex sync.Mutex
	done := previews{}
	b.each(ctx, stacksAtOnce, func(ctx context.Context, end *outcome) {
		request := requests[end.location.Stack]
		mutex.Lock()
		request.Ahead = maps.Clone(done)
		mutex.Unlock()
		run := b.prepare(ctx, request, end)
		if end.showFindings(); end.err == nil {
			end.result, end.err = run.Preview(ctx)
		}
		mutex.Lock()
		defer mutex.Unlock()
		done.add(end.location.Stack, end.result, end.err)
	})
}

// previews are those of the stacks that come earlier in a run of all, by name.
type previews map[string]runtime.Result

// unforeseen stands for the preview of a stack of whose outputs nothing is known.
var unforeseen = runtime.Result{NewStack: true}

// add takes what a preview gave. One that was refused still tells its outputs.
func (p previews) add(stack string, preview runtime.Result, err error) {
	if p[stack] = preview; err != nil && len(preview.Changes) == 0 {
		p[stack] = unforeseen
	}
}
