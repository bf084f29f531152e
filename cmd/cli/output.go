package cli

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hotc-project/hotc/cmd/cli/internal/report"
	"github.com/hotc-project/hotc/cmd/cli/internal/term"
	"github.com/hotc-project/hotc/internal/phrase"
	"github.com/hotc-project/hotc/internal/spelling"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime"
)

type outputOptions struct {
	stack  stackFlags
	format string
}

// outputsJSON is what --format json prints with no KEY.
type outputsJSON struct {
	Outputs ir.Value `json:"outputs"`
}

func outputCommand() *cobra.Command {
	var o outputOptions
	cmd := &cobra.Command{
		Use:   "output [KEY] --stack NAME",
		Short: "Print a stack's outputs",
		Long: "Print all outputs with secrets masked, or one in full: a string as it is, and\n" +
			"anything else as JSON. --format json masks nothing.",
		Example: examples(
			"hotc output --stack web --backend sim",
			"hotc output --stack web --backend openstack address",
		),
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: o.stack.completeOutput,
		RunE:              func(cmd *cobra.Command, args []string) error { return o.run(cmd.Context(), args) },
	}
	o.stack.add(cmd)
	addFormat(cmd, &o.format)
	return cmd
}

func (o *outputOptions) run(ctx context.Context, keys []string) error {
	if err := o.stack.requireName(); err != nil {
		return err
	}
	b, err := o.stack.open(ctx)
	if err != nil {
		return err
	}
	result, err := b.Outputs(ctx, runtime.OutputsRequest{Stack: o.stack.Stack})
	if err != nil {
		return o.stack.named(err)
	}
	if len(keys) > 0 {
		return o.printOne(result, keys[0])
	}
	for _, key := range result.Outputs.Keys() {
		if fault, ok := result.Faults[key]; ok {
			notef("warning: output %q could not be computed: %s", key, fault)
		}
	}
	if o.format == formatJSON {
		return report.WriteJSON(os.Stdout, outputsJSON{result.Outputs})
	}
	if len(result.Outputs.Keys()) == 0 {
		notef("stack %q has no outputs", o.stack.Stack)
	}
	return show(os.Stdout, func(p *report.Printer) { p.Outputs(result.Outputs, false) })
}

func (o *outputOptions) printOne(result runtime.OutputsResult, key string) error {
	if fault, ok := result.Faults[key]; ok {
		return fmt.Errorf("output %q could not be computed: %s", key, fault)
	}
	value, ok := result.Outputs.Lookup(key)
	if !ok {
		if near, _ := spelling.Nearest(key, result.Outputs.Keys()); near != "" {
			return fmt.Errorf("stack %q has no output %q; did you mean %q?", o.stack.Stack, key, near)
		}
		return fmt.Errorf("stack %q has no output %q; it has %s", o.stack.Stack, key, cmp.Or(phrase.SomeOf(result.Outputs.Keys()), "none"))
	}
	if o.format == formatJSON || value.Kind() != ir.StringKind {
		return report.WriteJSON(os.Stdout, value)
	}
	text := strings.TrimSuffix(value.Text(), "\n")
	if term.IsTerminal(os.Stdout) {
		text = term.SafeLines(text, "")
	}
	_, err := fmt.Println(text)
	return err
}
