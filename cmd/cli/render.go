package cli

import (
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/hotc-project/hotc/cmd/cli/internal/render"
	"github.com/hotc-project/hotc/cmd/cli/internal/report"
	"github.com/hotc-project/hotc/internal/hot"
	"github.com/hotc-project/hotc/internal/usage"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/ir/eval"
)

const formatYAML = "yaml"

type renderOptions struct {
	inputs        inputFlags
	stack, format string
	only          addressPatterns
}

func renderCommand() *cobra.Command {
	o := renderOptions{format: formatYAML}
	cmd := &cobra.Command{
		Use:   "render [PLAN|TEMPLATE]",
		Short: "Show each resource with its final properties",
		Long: "Expand a stack's nested templates, groups, conditions and functions, and print\n" +
			"each resource with its final properties, and the outputs. A server's user data\n" +
			"is put together from its configs. What is not known yet is marked, as in\n" +
			"«id of port» or «parameter image», and secrets are masked. A stack with\n" +
			"errors is shown too, as far as it goes.",
		Example: examples(
			"hotc render -e prod.yaml -P size=3 main.yaml",
			"hotc render --stack web --only 'web/0/*'",
			"hotc render --format json main.yaml",
		),
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: oneDocument,
		RunE:              func(_ *cobra.Command, args []string) error { return o.run(first(args)) },
	}
	o.inputs.add(cmd)
	addProjectStack(cmd, &o.stack, "render")
	addChoice(cmd, &o.format, "format", "what to print on standard output", formatYAML, formatJSON)
	cmd.Flags().Var(&o.only, "only", "show only the resources at and in `ADDRESS`, which may be a pattern, and no outputs")
	completeFlag(cmd, "only", (&stackFlags{}).completeAddress)
	return cmd
}

func (o *renderOptions) run(path string) error {
	return depict(o.stack, path, &o.inputs, eval.Options{StackName: o.stack}, o.write)
}

func (o *renderOptions) write(d depiction) error {
	stack := render.New(d.Graph, func(address ir.Address) bool {
		return o.only == nil || slices.ContainsFunc(o.only, func(pattern ir.Address) bool { return pattern.Covers(address) })
	})
	if o.only != nil {
		if stack.Outputs = ir.Map(); stack.Resources.Len() == 0 {
			if ir.HasErrors(d.findings.List) { // they are printed next, and may be the cause
				return nil
			}
			return usage.Errorf("--only: the stack has no resource at %q", o.only[0])
		}
	}
	if o.format == formatJSON {
		return report.WriteJSON(os.Stdout, stack)
	}
	_, err := os.Stdout.WriteString(hot.YAML(stack.Value()))
	return err
}
