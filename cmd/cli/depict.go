package cli

import (
	"github.com/hotc-project/hotc/analyzer"
	"github.com/hotc-project/hotc/cmd/cli/internal/report"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/ir/eval"
)

// A depiction is the checked stack that graph, render or doc prints.
type depiction struct {
	analyzer.Result

	workspace workspace
	findings  report.Findings
}

// depict prints a stack as far as it can be understood, and then its errors.
func depict(stack, path string, inputs *inputFlags, identity eval.Options, write func(depiction) error) error {
	w, u, err := loadStack(stack, path, inputs)
	if err != nil {
		return err
	}
	options := w.CheckOptions(u)
	options.Eval = identity
	checked := analyzer.Check(u, options)
	findings := w.findings(checked)
	if !u.Program.Root.Broken {
		if err := write(depiction{checked, w, findings}); err != nil {
			return err
		}
	}
	if !ir.HasErrors(findings.List) {
		return nil
	}
	tell(func(p *report.Printer) { p.Diagnostics(findings, ir.Error) })
	return errReported
}
