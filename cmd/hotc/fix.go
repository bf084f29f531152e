package main

import (
	"slices"

	"github.com/hotc-project/hotc/cmd/hotc/internal/fix"
	"github.com/hotc-project/hotc/cmd/hotc/internal/report"
	"github.com/hotc-project/hotc/compiler"
	"github.com/hotc-project/hotc/ir"
)

// applyFixes makes the edits of the findings that the build would show.
func (o *buildOptions) applyFixes(paths []string) error {
	if slices.ContainsFunc(paths, isPlan) {
		return usagef("--fix edits templates and environments, not a plan")
	}
	var w *workspace
	draft, err := fix.Prepare(func(source compiler.Source) ([]ir.Diagnostic, error) {
		trial := *o
		trial.inputs.source = source
		b, err := trial.examine(paths)
		if err == nil {
			w, err = b.workspace, trial.applyBaseline(b, paths)
		}
		if err != nil {
			return nil, err
		}
		return slices.DeleteFunc(b.findings.List, func(d ir.Diagnostic) bool { return d.Severity == ir.Info && !o.info }), nil
	})
	if err != nil {
		return err
	}
	return draft.Write(func(name string, edits int) { notef("made %s in %s", report.Count(edits, "edit"), w.shown(name)) })
}
