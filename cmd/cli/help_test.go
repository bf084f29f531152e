package cli

import (
	"errors"
	"iter"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// allCommands yields hotc and every command below it.
func allCommands() iter.Seq[*cobra.Command] {
	return func(yield func(*cobra.Command) bool) {
		for queue := []*cobra.Command{completeRoot()}; len(queue) > 0 && yield(queue[0]); {
			queue = append(queue[1:], queue[0].Commands()...)
		}
	}
}

func completeRoot() *cobra.Command {
	root := rootCommand(subcommands)
	root.InitDefaultHelpCmd()
	return root
}

var shellWord = regexp.MustCompile(`(?:'[^']*'|"[^"]*"|[^\s'"])+`)

// fields returns the words of a line's first command, without their quotes.
func fields(line string) (words []string) {
	for _, word := range shellWord.FindAllString(line, -1) {
		if strings.ContainsAny(word[:1], "|>#;&") {
			break
		}
		words = append(words, strings.NewReplacer(`'`, "", `"`, "").Replace(word))
	}
	return words
}

// parse reads hotc's arguments with the real flags, and runs nothing.
func parse(args []string) (*cobra.Command, error) {
	cmd, rest, err := completeRoot().Find(args)
	if err != nil {
		return nil, err
	}
	cmd.InitDefaultHelpFlag()
	if err := cmd.ParseFlags(rest); err != nil {
		return nil, err
	}
	return cmd, errors.Join(cmd.ValidateArgs(cmd.Flags().Args()), cmd.ValidateFlagGroups())
}

func TestEveryCommandHasHelpWithExamples(t *testing.T) {
	for cmd := range allCommands() {
		name := cmd.CommandPath()
		if cmd.Short == "" || cmd.Long == "" || !strings.Contains(cmd.Example, name) {
			t.Errorf("%s lacks a summary, a description or an example of itself", name)
		}
		if slices.ContainsFunc(strings.Split(cmd.Long+"\n"+cmd.Example, "\n"), func(line string) bool { return len(line) > 80 }) {
			t.Errorf("the help of %s is wider than a terminal", name)
		}
		for line := range strings.Lines(cmd.Example) {
			if words := fields(line); words[0] == "hotc" {
				if _, err := parse(words[1:]); err != nil {
					t.Errorf("%s: %v", strings.TrimSpace(line), err)
				}
			}
		}
	}
}

// Left to itself a shell offers every file, which suits only a file that is to be written.
func TestEveryValueIsCompleted(t *testing.T) {
	for cmd := range allCommands() {
		if !cmd.HasSubCommands() && cmd.ValidArgsFunction == nil && cmd.ValidArgs == nil {
			t.Errorf("nothing completes the arguments of %s", cmd.CommandPath())
		}
		cmd.Flags().VisitAll(func(f *pflag.Flag) {
			if _, ok := cmd.GetFlagCompletionFunc(f.Name); !ok && f.Value.Type() != "bool" && f.Name != "output" {
				t.Errorf("nothing completes %s --%s", cmd.CommandPath(), f.Name)
			}
		})
	}
}

func TestACommandIsListedUnderItsName(t *testing.T) {
	for _, c := range subcommands {
		if name := c.build().Name(); name != c.name {
			t.Errorf("%s is listed as %s", name, c.name)
		}
	}
}
