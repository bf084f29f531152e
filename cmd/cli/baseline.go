package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"

	"github.com/spf13/cobra"

	"github.com/hotc-project/hotc/cmd/cli/internal/baseline"
	"github.com/hotc-project/hotc/compiler"
	"github.com/hotc-project/hotc/driver"
	"github.com/hotc-project/hotc/internal/paths"
	"github.com/hotc-project/hotc/internal/phrase"
	"github.com/hotc-project/hotc/internal/usage"
	"github.com/hotc-project/hotc/ir"
)

type baselineOptions struct {
	selectionFlags

	output string
}

func baselineCommand() *cobra.Command {
	var o baselineOptions
	cmd := &cobra.Command{
		Use:   "baseline [PATH...]",
		Short: "Record today's findings, so that build fails only on new ones",
		Long: "Check as build does, and write every error and warning to " + baseline.Name + "\n" +
			"in the project's folder. build then leaves those out, even if their lines move.",
		Example: examples(
			"hotc baseline",
			"hotc baseline -o legacy.json legacy",
		),
		ValidArgsFunction: files(documentTypes...),
		RunE:              func(_ *cobra.Command, paths []string) error { return o.run(paths) },
	}
	o.add(cmd)
	cmd.Flags().StringVarP(&o.output, "output", "o", "", "write to `FILE`, for build's --baseline")
	return cmd
}

// baselinePath returns the file that the flag names, else the project's.
func (w workspace) baselinePath(flag string, given []string) string {
	if flag != "" {
		return paths.Absolute(flag)
	}
	return path.Join(w.Project(first(given)).Dir(), baseline.Name)
}

func (o *baselineOptions) run(paths []string) error {
	if o.output == "" && (!o.isWhole(paths) || o.inputs.given()) {
		return usage.Errorf("the project's baseline covers all of it: give no PATH and no --stack, or name another file with -o")
	}
	b, err := o.examine(paths)
	if err != nil {
		return err
	}
	if len(paths) == 0 {
		paths = []string{""}
	}
	for _, path := range paths {
		if err := driver.CheckSetup(b.Project(path)); err != nil {
			return err
		}
	}
	name := b.baselinePath(o.output, paths)
	if old, err := compiler.Disk().ReadFile(name); err == nil && len(old) > 0 && path.Base(name) != baseline.Name {
		if _, err := baseline.Read("", old); err != nil {
			return usage.Errorf("-o %s would overwrite a file that is no baseline", o.output)
		}
	}
	known := baseline.New(path.Dir(name), b.findings)
	if err := replaceFile(name, anyone, known.Write); err != nil {
		return fmt.Errorf("cannot write the baseline to %s: %w", b.shown(name), err)
	}
	notef("wrote %s with %s", b.shown(name), phrase.Count(known.Len(), "finding"))
	return nil
}

// applyBaseline drops the findings that the baseline has. A plan is made only of a
// stack that has no error, old or new.
func (o *buildOptions) applyBaseline(b *build, paths []string) error {
	if o.noBaseline {
		return nil
	}
	name := b.baselinePath(o.baseline, paths)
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
	fresh, known := recorded.Split(b.findings)
	stale := recorded.Len() - len(known)
	if o.output != "" {
		fresh = ir.Merge(fresh, slices.DeleteFunc(slices.Clone(known), func(d ir.Diagnostic) bool { return d.Severity != ir.Error }))
	}
	if hidden := len(b.findings.List) - len(fresh); hidden > 0 {
		b.notes = append(b.notes, fmt.Sprintf("%d more in the baseline", hidden))
	}
	b.findings.List = fresh
	if o.isWhole(paths) && stale > 0 {
		b.notes = append(b.notes, fmt.Sprintf("%d no longer found (`hotc baseline` drops them)", stale))
	}
	return nil
}
