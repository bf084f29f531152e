package cli

import (
	"os"

	"github.com/spf13/cobra"
)

func completionCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "completion bash|zsh|fish|powershell",
		Short: "Print a completion script for a shell",
		Long: "Print a script that completes commands, flags, rules, stacks, parameters and\n" +
			"outputs. It never uses the network. Bash needs the bash-completion package.",
		Example: examples(
			"hotc completion bash > ~/.local/share/bash-completion/completions/hotc",
			`hotc completion zsh > "${fpath[1]}/_hotc"`,
			"hotc completion fish > ~/.config/fish/completions/hotc.fish",
			"hotc completion powershell | Out-String | Invoke-Expression",
		),
		ValidArgs: []string{"bash", "zsh", "fish", "powershell"},
		Args:      cobra.MatchAll(cobra.ExactArgs(1), cobra.OnlyValidArgs),
		RunE: func(cmd *cobra.Command, args []string) error {
			const withDescriptions = true
			switch root := cmd.Root(); args[0] {
			case "bash":
				return root.GenBashCompletionV2(os.Stdout, withDescriptions)
			case "zsh":
				return root.GenZshCompletion(os.Stdout)
			case "fish":
				return root.GenFishCompletion(os.Stdout, withDescriptions)
			default:
				return root.GenPowerShellCompletionWithDesc(os.Stdout)
			}
		},
	}
}
