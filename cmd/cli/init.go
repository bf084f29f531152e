package cli

import (
	"errors"
	"fmt"
	"os"
	"path"

	"github.com/spf13/cobra"

	"github.com/hotc-project/hotc/cmd/cli/internal/starter"
	"github.com/hotc-project/hotc/compiler"
	"github.com/hotc-project/hotc/compiler/project"
	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/input"
	"github.com/hotc-project/hotc/internal/paths"
	"github.com/hotc-project/hotc/internal/phrase"
)

func initCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "init",
		Short: "Write a hotc.yaml from the templates and environments at hand",
		Long: "Write hotc.yaml in the working directory, with a stack for each root template in\n" +
			"or below it and the environments that fit it. An existing file is left as it is.",
		Example: examples(
			"hotc init",
			"hotc build",
		),
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE:              func(*cobra.Command, []string) error { return initProject() },
	}
}

func initProject() error {
	w, err := newWorkspace(&inputFlags{})
	if err != nil {
		return err
	}
	dir := paths.Absolute("")
	name := path.Join(dir, input.ConfigName)
	if _, err := os.Lstat(name); err == nil {
		return fmt.Errorf("%s exists: edit it, or remove it to start again", input.ConfigName)
	}
	stacks := starter.Guess(project.Open(compiler.Disk(), dir, w.ProjectOptions()))
	f, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	_, err = f.WriteString(starter.Text(dir, stacks))
	if err = errors.Join(err, f.Close()); err != nil {
		return errors.Join(err, os.Remove(name))
	}
	written := collect.Where(stacks, func(s starter.Stack) bool { return !s.Doubtful })
	notef("wrote %s with %s; see that each has the right environments", input.ConfigName, phrase.Count(len(written), "stack"))
	if faulty := collect.Where(written, func(s starter.Stack) bool { return s.Fault != "" }); len(faulty) > 0 {
		notef("there are errors in %s; `hotc build` shows them", phrase.Count(len(faulty), "stack"))
	}
	if len(written) < len(stacks) {
		notef("left %s commented out, with errors that another environment may cure", phrase.Count(len(stacks)-len(written), "more stack"))
	}
	return nil
}
