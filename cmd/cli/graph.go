package cli

import (
	"os"

	"github.com/spf13/cobra"

	"github.com/hotc-project/hotc/cmd/cli/internal/draw"
	"github.com/hotc-project/hotc/cmd/cli/internal/report"
	"github.com/hotc-project/hotc/ir/eval"
)

// The values of --format that only graph has.
const (
	formatDOT     = "dot"
	formatMermaid = "mermaid"
)

type graphOptions struct {
	inputs        inputFlags
	stack, format string
}

func graphCommand() *cobra.Command {
	o := graphOptions{format: formatDOT}
	cmd := &cobra.Command{
		Use:   "graph [PLAN|TEMPLATE]",
		Short: "Draw a stack's resources and what each waits for",
		Long: "Draw a stack with its resolved types, its nested stacks and the reason for each\n" +
			"edge. An arrow points at what is waited for. Cycles are red, signals blue, and\n" +
			"what hangs on an unknown is dashed. A stack with errors is drawn too.",
		Example: examples(
			"hotc graph -e prod.yaml main.yaml | dot -Tsvg > stack.svg",
			"hotc graph --stack web --format mermaid",
		),
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: oneDocument,
		RunE:              func(_ *cobra.Command, args []string) error { return o.run(first(args)) },
	}
	o.inputs.add(cmd)
	addProjectStack(cmd, &o.stack, "draw")
	addChoice(cmd, &o.format, "format", "what to print on standard output", formatDOT, formatMermaid, formatJSON)
	return cmd
}

func (o *graphOptions) run(path string) error {
	return depict(o.stack, path, &o.inputs, eval.Options{}, o.write)
}

func (o *graphOptions) write(d depiction) error {
	picture := draw.New(d.Graph, d.workspace.shown)
	switch o.format {
	case formatJSON:
		return report.WriteJSON(os.Stdout, picture)
	case formatMermaid:
		return picture.WriteMermaid(os.Stdout)
	}
	return picture.WriteDOT(os.Stdout)
}
