// Package cli is the whole hotc command, as a function. docs/cli.md is its manual.
package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/hotc-project/hotc/cmd/cli/internal/report"
	"github.com/hotc-project/hotc/cmd/cli/internal/term"
	"github.com/hotc-project/hotc/driver"
	"github.com/hotc-project/hotc/internal/usage"
	"github.com/hotc-project/hotc/ir"
)

// The exit statuses other than 0.
const (
	exitFailed = 1 // errors in the input, or the run failed
	exitMisuse = 2 // wrong usage, or a fault in hotc
	exitWork   = 3 // with --exit-code, there is something to do
)

// errReported ends a command that has said what went wrong.
var errReported = errors.New("failed")

// errWork ends a command that has succeeded, and was asked to tell whether there is something to do.
var errWork = errors.New("there is something to do")

// extensions are those of the one command that a process runs.
var extensions driver.Extensions

// Run does what the program's arguments say, and returns the exit status. A program
// calls it once.
func Run(with driver.Extensions) int {
	extensions = with
	return execute(rootCommand(commandsFor(os.Args[1:])), os.Stderr)
}

// execute runs a command and returns the exit status.
func execute(root *cobra.Command, stderr io.Writer) (status int) {
	say := func(format string, args ...any) {
		_, _ = fmt.Fprintln(stderr, "hotc:", term.SafeLines(fmt.Sprintf(format, args...), "  "))
	}
	defer func() {
		if fault := recover(); fault != nil {
			status = exitMisuse
			say("internal error: %v\nThis is a fault in hotc %s, not in your files. HOTC_DEBUG=1 shows where it is.", fault, version())
			if os.Getenv("HOTC_DEBUG") != "" {
				_, _ = stderr.Write(debug.Stack())
			}
		}
	}()

	// Whatever fails before a command starts is cobra's refusal of the command line.
	started := false
	root.PersistentPreRun = func(cmd *cobra.Command, _ []string) { started = cmd.ValidateFlagGroups() == nil }
	command, err := root.ExecuteC()
	if setup, ok := errors.AsType[driver.SetupError](err); ok {
		dir, _ := os.Getwd() // without it, paths are shown in full
		tell(func(p *report.Printer) { p.Diagnostics(report.Findings{List: setup.Diagnostics, Dir: dir}, ir.Warning) })
	}
	switch {
	case err == nil:
		return 0
	case errors.Is(err, errWork):
		return exitWork
	case !started || errors.As(err, &usage.Error{}):
		say("%s\nsee `%s --help`", explained(err), command.CommandPath())
		return exitMisuse
	case !errors.Is(err, errReported):
		say("%v", err)
	}
	return exitFailed
}
