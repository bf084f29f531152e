package cli

import (
	"errors"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/hotc-project/hotc/cmd/cli/internal/fix"
	"github.com/hotc-project/hotc/cmd/cli/internal/report"
	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/input"
	"github.com/hotc-project/hotc/internal/paths"
	"github.com/hotc-project/hotc/internal/phrase"
	"github.com/hotc-project/hotc/internal/usage"
	"github.com/hotc-project/hotc/ir"
)

func fmtCommand() *cobra.Command {
	var check bool
	cmd := &cobra.Command{
		Use:   "fmt [PATH...]",
		Short: "Give templates and environments one layout",
		Long: "Indent templates, environments and hotc's own files by two spaces, and tidy\n" +
			"their blanks. Only white space changes: values, quotes, comments, the order of\n" +
			"keys and line ends stay. With no PATH it takes the whole project. It prints the\n" +
			"name of each file that it changes, and leaves a file with a syntax error alone.",
		Example: examples(
			"hotc fmt",
			"hotc fmt main.yaml environments",
			"hotc fmt --check",
		),
		ValidArgsFunction: files(documentTypes...),
		RunE:              func(_ *cobra.Command, paths []string) error { return format(paths, check) },
	}
	cmd.Flags().BoolVar(&check, "check", false, "write nothing, and exit 1 if a file would change")
	return cmd
}

func format(wanted []string, check bool) error {
	if slices.Contains(wanted, "") {
		return usage.Errorf("a PATH is empty")
	}
	w, err := newWorkspace(&inputFlags{})
	if err != nil {
		return err
	}
	layouts := w.layouts(wanted)
	var draft fix.Draft
	var changed []string
	faults := report.Findings{Dir: w.dir}
	for _, l := range layouts {
		switch faults.List = append(faults.List, l.Faults...); {
		case l.ReadBy != "":
			notef("%s is left as it is: %s reads it with get_file, so its layout is part of a value", w.shown(l.Name), w.shown(l.ReadBy))
		case len(l.Edits) > 0 && check:
			changed = append(changed, l.Name)
		case len(l.Edits) > 0:
			err = errors.Join(err, draft.Edit(l.Edits))
		}
	}
	err = errors.Join(err, draft.Write(func(name string, _ int) { changed = append(changed, name) }))
	err = errors.Join(err, show(os.Stdout, func(p *report.Printer) {
		for _, name := range changed {
			p.Linef("%s", w.shown(name))
		}
	}))
	tell(func(p *report.Printer) { p.Diagnostics(faults, ir.Error) })

	switch total := phrase.Count(len(layouts), "file"); {
	case len(layouts) == 0:
		notef("found no template and no environment")
	case check:
		notef("%d of %s would change", len(changed), total)
	default:
		notef("changed %d of %s", len(changed), total)
	}
	if err == nil && (ir.HasErrors(faults.List) || check && len(changed) > 0) {
		return errReported
	}
	return err
}

// layouts has each file once, by whatever names it is reached.
func (w workspace) layouts(wanted []string) (all []input.Layout) {
	for p, names := range w.byProject(wanted) {
		all = append(all, p.Format(names...)...)
	}
	seen := map[string]bool{}
	return slices.DeleteFunc(all, func(l input.Layout) bool { return !collect.IsNew(seen, paths.Real(l.Name)) })
}
