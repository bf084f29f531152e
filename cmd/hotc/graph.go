package main

import (
	"os"

	"github.com/spf13/cobra"

	"github.com/hotc-project/hotc/cmd/hotc/internal/draw"
	"github.com/hotc-project/hotc/cmd/hotc/internal/report"
	"github.com/hotc-project/hotc/ir"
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
		Example: "  hotc graph -e prod.yaml main.yaml | dot -Tsvg > stack.svg\n  hotc graph --stack web --format mermaid",
		Args:    cobra.MaximumNArgs(1),
		RunE:    func(_ *cobra.Command, args []string) error { return o.run(append(args, "")[0]) },
	}
	o.inputs.add(cmd)
	cmd.Flags().StringVar(&o.stack, "stack", "", "draw the stack of this `NAME` in hotc.yaml")
	addChoice(cmd, &o.format, "format", "what to print on standard output", formatDOT, formatMermaid, formatJSON)
	return cmd
}

func (o *graphOptions) run(path string) error {
	if path == "" && o.stack == "" {
		return usagef("name a template or a plan, or give --stack NAME")
	}
	s, err := loadStack(o.stack, path, &o.inputs)
	if err != nil {
		return err
	}
	graph, findings := s.check(eval.Options{})
	if !graph.Program.Root.Broken {
		if err := o.write(draw.New(graph, (&workspace{dir: s.dir}).shown)); err != nil {
			return err
		}
	}
	if !ir.HasErrors(findings.List) {
		return nil
	}
	tell(func(p *report.Printer) { p.Diagnostics(findings, ir.Error) })
	return errReported
}

func (o *graphOptions) write(picture *draw.Picture) error {
	switch o.format {
	case formatJSON:
		return report.WriteJSON(os.Stdout, picture)
	case formatMermaid:
		return picture.WriteMermaid(os.Stdout)
	}
	return picture.WriteDOT(os.Stdout)
}
