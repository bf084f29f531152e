package cli

import (
	"os"

	"github.com/spf13/cobra"

	"github.com/hotc-project/hotc/lsp"
)

func lspCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "lsp",
		Short: "Run the language server, for an editor",
		Long:  "Run the language server on standard input and output. An editor starts it:\ndocs/editors.md has the set-ups.",
		Example: examples(
			"hotc lsp",
		),
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, _ []string) error {
			w, err := newWorkspace(&inputFlags{})
			if err != nil {
				return err
			}
			return lsp.Serve(cmd.Context(), os.Stdin, os.Stdout, lsp.Options{Version: version(), Check: w.CheckOptions(), Project: w.ProjectOptions()})
		},
	}
	// Some clients add this flag to any server's command line.
	cmd.Flags().Bool("stdio", true, "use standard input and output, which is the only way")
	cmd.Flags().Lookup("stdio").Hidden = true
	return cmd
}
