package cli

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hotc-project/hotc/internal/usage"
)

// The groups of commands, as the help lists them.
const (
	checking  = "Checking, offline:"
	authoring = "Authoring:"
	running   = "Running:"
)

type subcommand struct {
	name, group string
	build       func() *cobra.Command
}

var subcommands = []subcommand{
	{"baseline", checking, baselineCommand},
	{"build", checking, buildCommand},
	{"explain", checking, explainCommand},
	{"export", checking, exportCommand},
	{"graph", checking, graphCommand},
	{"init", checking, initCommand},
	{"lsp", checking, lspCommand},
	{"diff", authoring, diffCommand},
	{"doc", authoring, docCommand},
	{"fmt", authoring, fmtCommand},
	{"render", authoring, renderCommand},
	{"test", authoring, testCommand},
	{"vendor", authoring, vendorCommand},
	{"apply", running, applyCommand},
	{"destroy", running, destroyCommand},
	{"output", running, outputCommand},
	{"preview", running, previewCommand},
	{"state", running, stateCommand},
	{"status", running, statusCommand},
	{"target", running, targetCommand},
	{"unlock", running, unlockCommand},
	{"completion", "", completionCommand},
	{"version", "", versionCommand},
}

// commandsFor returns the command that a command line starts with, or else all. Building the flags of
// all would slow every start.
func commandsFor(args []string) []subcommand {
	at := slices.IndexFunc(subcommands, func(c subcommand) bool { return c.name == first(args) })
	if at < 0 {
		return subcommands
	}
	return subcommands[at : at+1]
}

func rootCommand(commands []subcommand) *cobra.Command {
	root := &cobra.Command{
		Use:   "hotc",
		Short: "Check OpenStack Heat templates, and run them",
		Long:  "hotc checks OpenStack Heat templates offline, writes a plan, and runs it on a\nsimulator or on a cloud.",
		Example: examples(
			"hotc build",
			"hotc apply --stack web --backend sim -e env.yaml main.yaml",
		),
		SilenceErrors: true,
		SilenceUsage:  true,
		// hotc has its own.
		CompletionOptions: cobra.CompletionOptions{DisableDefaultCmd: true},
	}
	wantsVersion := root.Flags().Bool("version", false, "print hotc's version")
	root.RunE = func(*cobra.Command, []string) error {
		if *wantsVersion {
			return printVersion()
		}
		return root.Help()
	}

	root.AddGroup(&cobra.Group{ID: checking, Title: checking}, &cobra.Group{ID: authoring, Title: authoring}, &cobra.Group{ID: running, Title: running})
	for _, c := range commands {
		cmd := c.build()
		cmd.GroupID = c.group
		root.AddCommand(cmd)
	}
	root.SetHelpCommand(helpCommand())
	return root
}

// helpCommand takes the place of cobra's, which exits 0 for a command that does not exist.
func helpCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "help [COMMAND]",
		Short:   "Show a command's flags and examples",
		Long:    "Show what a command does, with its flags and examples. --help does the same.",
		Example: examples("hotc help build", "hotc help target pull"),
		ValidArgsFunction: func(cmd *cobra.Command, args []string, _ string) (names []string, _ cobra.ShellCompDirective) {
			if parent, _, err := cmd.Root().Find(args); err == nil {
				for _, c := range parent.Commands() {
					if c.IsAvailableCommand() {
						names = append(names, cobra.CompletionWithDesc(c.Name(), c.Short))
					}
				}
			}
			return names, cobra.ShellCompDirectiveNoFileComp
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			topic, rest, err := cmd.Root().Find(args)
			if err != nil || len(rest) > 0 {
				return usage.Errorf("there is no command %q; `hotc help` lists them", strings.Join(args, " "))
			}
			topic.InitDefaultHelpFlag()
			return topic.Help()
		},
	}
}

// examples lays out command lines for a command's help.
func examples(lines ...string) string { return "  " + strings.Join(lines, "\n  ") }
