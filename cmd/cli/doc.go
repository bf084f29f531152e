package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/hotc-project/hotc/cmd/cli/internal/doc"
	"github.com/hotc-project/hotc/ir/eval"
)

func docCommand() *cobra.Command {
	var inputs inputFlags
	var stack string
	cmd := &cobra.Command{
		Use:   "doc [TEMPLATE]",
		Short: "Describe a template or a stack in Markdown",
		Long: "Print a page with a stack's parameters and their constraints, its outputs, what\n" +
			"it makes, the quota that it needs, and a Mermaid picture of its networks,\n" +
			"routers, servers and load balancers. A parameter that is not given keeps its\n" +
			"default, or stays unknown. Secrets are masked. A stack with errors is described\n" +
			"too.",
		Example: examples(
			"hotc doc main.yaml > README.md",
			"hotc doc -e prod.yaml --target cloud.yaml main.yaml",
			"hotc doc --stack web",
		),
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: oneDocument,
		RunE: func(_ *cobra.Command, args []string) error {
			return depict(stack, first(args), &inputs, eval.Options{}, func(d depiction) error {
				page := doc.Stack{Result: d.Result, IsSecret: d.findings.Secrecy(), Dir: d.workspace.Project(d.Unit.Path).Dir()}
				_, err := fmt.Print(page.Markdown())
				return err
			})
		},
	}
	inputs.add(cmd)
	addProjectStack(cmd, &stack, "describe")
	return cmd
}
