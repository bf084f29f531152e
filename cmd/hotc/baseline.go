package main

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"

	"github.com/spf13/cobra"

	"github.com/hotc-project/hotc/cmd/hotc/internal/baseline"
	"github.com/hotc-project/hotc/cmd/hotc/internal/report"
	"github.com/hotc-project/hotc/compiler"
	"github.com/hotc-project/hotc/ir"
)

func baselineCommand() *cobra.Command {
	var o buildOptions
	cmd := &cobra.Command{
		Use:   "baseline [PATH...]",
		Short: "Record today's findings, so that build fails only on new ones",
		Long: "Check as build does, and write every error and warning to " + baseline.Name + "\n" +
			"in the project's folder. build then leaves those out, even when their lines move.",
		RunE: func(_ *cobra.Command, paths []string) error { return o.writeBaseline(paths) },
	}
	o.addSelection(cmd)
	cmd.Flags().StringVarP(&o.baseline, "output", "o", "", "write to `FILE`, for build's --baseline")
	return cmd
}

// baselinePath returns the file that the flag names, else the project's.
func (o *buildOptions) baselinePath(w *workspace, paths []string) string {
	if o.baseline != "" {
		return absolute(w.dir, o.baseline)
	}
	first := ""
	if len(paths) > 0 {
		first = paths[0]
	}
	return path.Join(w.project(first).Dir(), baseline.Name)
}

func (o *buildOptions) writeBaseline(paths []string) error {
	if o.baseline == "" && (!o.isWhole(paths) || o.inputs.given()) {
		return usagef("the project's baseline covers all of it: give no PATH and no --stack, or name another file with -o")
	}
	b, err := o.examine(paths)
	if err != nil {
		return err
	}
	for _, p := range b.projects {
		if _, err := b.requireSetup(p); err != nil {
			return err
		}
	}
	name := o.baselinePath(b.workspace, paths)
	if old, err := compiler.Disk().ReadFile(name); err == nil && len(old) > 0 && path.Base(name) != baseline.Name {
		if _, err := baseline.Read("", old); err != nil {
			return usagef("-o %s would overwrite a file that is no baseline", o.baseline)
		}
	}
	known := baseline.New(path.Dir(name), b.findings.List)
	var text bytes.Buffer
	if err = known.Write(&text); err == nil {
		err = os.WriteFile(name, text.Bytes(), 0o666)
	}
	if err != nil {
		return fmt.Errorf("cannot write the baseline: %w", err)
	}
	notef("wrote %s with %s", b.shown(name), report.Count(known.Len(), "finding"))
	return nil
}

// applyBaseline drops the findings that the baseline has. A plan is made only of a
// stack that has no error, old or new.
func (o *buildOptions) applyBaseline(b *build, paths []string) error {
	if o.noBaseline {
		return nil
	}
	name := o.baselinePath(b.workspace, paths)
	data, err := compiler.Disk().ReadFile(name)
	if o.baseline == "" && errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	var recorded *baseline.Baseline
	if err == nil {
		recorded, err = baseline.Read(path.Dir(name), data)
	}
	if err != nil {
		return fmt.Errorf("cannot read the baseline %s: %w; `hotc baseline` writes it anew", b.shown(name), err)
	}
	fresh, known := recorded.Split(b.findings.List)
	stale := recorded.Len() - len(known)
	if o.output != "" {
		fresh = ir.Merge(fresh, slices.DeleteFunc(slices.Clone(known), func(d ir.Diagnostic) bool { return d.Severity != ir.Error }))
	}
	b.notes = append(b.notes, fmt.Sprintf("%d more in the baseline", len(b.findings.List)-len(fresh)))
	b.findings.List = fresh
	if o.isWhole(paths) && stale > 0 {
		b.notes = append(b.notes, fmt.Sprintf("%d no longer found (`hotc baseline` drops them)", stale))
	}
	return nil
}
