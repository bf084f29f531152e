package cli

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hotc-project/hotc/ir"
)

// A choice is a flag's value that is one of a list.
type choice struct {
	value   *string
	allowed []string
}

func (c choice) String() string { return *c.value }

func (c choice) Type() string { return strings.Join(c.allowed, "|") }

func (c choice) Set(value string) error {
	if !slices.Contains(c.allowed, value) {
		return fmt.Errorf("choose from %s", strings.Join(c.allowed, ", "))
	}
	*c.value = value
	return nil
}

func addChoice(cmd *cobra.Command, value *string, name, usage string, allowed ...string) {
	cmd.Flags().Var(choice{value, allowed}, name, usage)
	completeFlag(cmd, name, words(allowed...))
}

// A fileName is the value of a flag that must not pass for left out if it is empty, as from a variable that is not set.
type fileName string

func (f *fileName) String() string { return string(*f) }

func (*fileName) Type() string { return "string" }

func (f *fileName) Set(name string) error {
	if *f = fileName(name); name == "" {
		return errors.New("it is empty; give the name of a file")
	}
	return nil
}

// addressPatterns are the values of a flag that names resources, and may be repeated.
type addressPatterns []ir.Address

func (*addressPatterns) String() string { return "" }

func (*addressPatterns) Type() string { return "stringArray" }

func (a *addressPatterns) Set(pattern string) error {
	if pattern == "" { // as from a variable that is not set; it would cover the whole stack
		return errors.New("it is empty; give an address, or '*' for all")
	}
	if _, err := path.Match(pattern, ""); err != nil {
		return errors.New(`the pattern is malformed; write \[ or \\ for that character itself`)
	}
	*a = append(*a, ir.Address(pattern))
	return nil
}

func addAllowDataLoss(cmd *cobra.Command, allowed *addressPatterns, stack *stackFlags) {
	cmd.Flags().Var(allowed, "allow-data-loss", "let the run lose the data of the store at `ADDRESS`, which may be a pattern")
	completeFlag(cmd, "allow-data-loss", stack.completeAddress)
}

// The values of --format that all commands have.
const (
	formatText = "text"
	formatJSON = "json"
)

// formatMarkdown is for a comment on a merge request.
const formatMarkdown = "markdown"

func addFormat(cmd *cobra.Command, format *string, more ...string) {
	*format = formatText
	addChoice(cmd, format, "format", "what to print on standard output", append([]string{formatText, formatJSON}, more...)...)
}

func addCloud(cmd *cobra.Command, name *string) {
	cmd.Flags().StringVar(name, "os-cloud", "", "the cloud's `NAME` in clouds.yaml (default $OS_CLOUD)")
	completeFlag(cmd, "os-cloud", cobra.NoFileCompletions)
}

// addProjectStack adds --stack to a command that runs nothing, and so knows only the stacks of hotc.yaml.
func addProjectStack(cmd *cobra.Command, name *string, verb string) {
	cmd.Flags().StringVar(name, "stack", "", verb+" the stack of this `NAME` in hotc.yaml")
	completeFlag(cmd, "stack", completeProjectStack)
}

// first returns an argument that may be left out, or "".
func first(args []string) string {
	if len(args) == 0 {
		return ""
	}
	return args[0]
}
