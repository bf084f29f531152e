package main

import (
	"cmp"
	"os"

	"github.com/spf13/cobra"

	"github.com/hotc-project/hotc/cmd/hotc/internal/report"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/ir/eval"
	"github.com/hotc-project/hotc/ir/plan"
)

type buildOptions struct {
	inputs                  inputFlags
	backend, output, format string
	strict, info            bool
}

func buildCommand() *cobra.Command {
	var o buildOptions
	cmd := &cobra.Command{
		Use:   "build TEMPLATE",
		Short: "Check a stack offline, and with -o write its plan",
		Long: "Check a template with its environments, as Heat would create it. build never\n" +
			"uses the network, and writes nothing without -o. A parameter with no value\n" +
			"stays unknown until apply.",
		Example: "  hotc build -e prod.yaml main.yaml\n  hotc build -e prod.yaml --backend openstack -o plan.json main.yaml",
		Args:    cobra.ExactArgs(1),
		RunE:    func(_ *cobra.Command, args []string) error { return o.run(args[0]) },
	}
	o.inputs.add(cmd)
	addChoice(cmd, &o.backend, "backend", "also check that this backend can run the stack", backendNames()...)
	addFormat(cmd, &o.format)
	cmd.Flags().StringVarP(&o.output, "output", "o", "", "write the plan to `FILE`, unless there are errors")
	cmd.Flags().BoolVar(&o.strict, "strict", false, "fail on warnings too")
	cmd.Flags().BoolVar(&o.info, "info", false, "show findings of severity info too")
	return cmd
}

func (o *buildOptions) run(template string) error {
	s, err := load(template, &o.inputs)
	if err != nil {
		return err
	}
	s.backend = cmp.Or(o.backend, s.backend)
	if o.output != "" {
		s.refuseRemote()
	}
	graph, findings := s.check(eval.Options{})

	var p *plan.Plan
	if o.output != "" && !o.fails(findings) {
		var warnings []ir.Diagnostic
		p, warnings = plan.New(graph)
		p.Backend, p.Target, p.HotcVersion = s.backend, s.target, version()
		findings.List = ir.Merge(findings.List, warnings)
	}
	switch err := o.print(findings); {
	case err != nil:
		return err
	case o.fails(findings):
		return errReported
	case p != nil:
		return writePlan(o.output, p)
	}
	return nil
}

func (o *buildOptions) fails(f report.Findings) bool {
	return f.Tally(ir.Error) > 0 || o.strict && f.Tally(ir.Warning) > 0
}

func (o *buildOptions) print(f report.Findings) error {
	if o.format == formatJSON {
		return report.WriteJSON(os.Stdout, struct {
			Diagnostics []report.Diagnostic `json:"diagnostics"`
		}{f.JSON()})
	}
	mildest := ir.Warning
	if o.info {
		mildest = ir.Info
	}
	return show(os.Stdout, func(p *report.Printer) {
		p.Diagnostics(f, mildest)
		p.Summary(f, mildest)
	})
}
