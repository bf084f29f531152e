package cli

import (
	"context"
	"io"
	"os"
	"path"

	"github.com/spf13/cobra"

	"github.com/hotc-project/hotc/cmd/cli/internal/fetch"
	"github.com/hotc-project/hotc/cmd/cli/internal/report"
	"github.com/hotc-project/hotc/driver"
	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/phrase"
	"github.com/hotc-project/hotc/internal/rulename"
	"github.com/hotc-project/hotc/internal/vendored"
	"github.com/hotc-project/hotc/ir"
)

func vendorCommand() *cobra.Command {
	var update bool
	cmd := &cobra.Command{
		Use:   "vendor",
		Short: "Copy the templates and files that are named by URL into the project",
		Long: "Fetch each template and file that the project names by an http or https URL\n" +
			"into " + vendored.Folder + ", and record its digest in " + vendored.LockName + ". Commit both. All\n" +
			"other commands then use the copies, offline, and refuse one that has changed.\n" +
			"A URL that is in the lock file stays as it is, unless --update is given.",
		Example:           examples("hotc vendor", "hotc vendor --update"),
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE:              func(cmd *cobra.Command, _ []string) error { return vendor(cmd.Context(), update) },
	}
	cmd.Flags().BoolVar(&update, "update", false, "fetch every URL again, and take what it has now")
	return cmd
}

func vendor(ctx context.Context, update bool) error {
	w, err := newWorkspace(&inputFlags{})
	if err != nil {
		return err
	}
	p := w.Project("")
	lock := path.Join(p.Dir(), vendored.LockName)
	_, found := p.Setup()
	isOutsideLock := func(d ir.Diagnostic) bool { return !d.Span.IsValid() || d.Span.File.Name() != lock }
	if err := driver.CheckSetup(p); err != nil && (!update || ir.HasErrors(collect.Where(found, isOutsideLock))) {
		return err
	}
	copies := fetch.Copies{Dir: p.Dir(), Old: p.Lock(), Damaged: ir.HasErrors(found), Update: update, Write: func(name string, content []byte) error {
		return replaceFile(name, anyone, func(w io.Writer) error { _, err := w.Write(content); return err })
	}}
	faults := report.Findings{Dir: w.dir}
	complete := p.FollowURLs(func(url string, at ir.Span) []byte {
		content, err := copies.Get(ctx, url)
		if err != nil {
			faults.List = append(faults.List, ir.Errorf(rulename.RemoteFile, at, "cannot copy this file: %v", err))
		}
		return content
	})
	tell(func(p *report.Printer) { p.Diagnostics(faults, ir.Error) })
	// What could not be read may name any of the other copies.
	changes, err := copies.Save(complete && faults.List == nil)
	if err != nil {
		return err
	}
	err = show(os.Stdout, func(p *report.Printer) {
		for _, change := range changes {
			p.Linef("%s", change)
		}
	})
	switch {
	case faults.List != nil:
		return errReported
	case copies.Len() == 0:
		notef("no template and no environment names a URL")
	default:
		notef("%s has %s", w.shown(lock), phrase.Count(copies.Len(), "file"))
	}
	return err
}
