package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/hotc-project/hotc/internal/usage"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime"
)

// onceFlags ask for what happens once: moves, imports and replacements.
type onceFlags struct {
	moves, imports []string
	replace        addressPatterns
}

func (f *onceFlags) add(cmd *cobra.Command, stack *stackFlags) {
	flags := cmd.Flags()
	flags.StringArrayVar(&f.moves, "move", nil, "keep a resource, and all in it, under a new address, as `OLD=NEW`")
	flags.StringArrayVar(&f.imports, "import", nil, "take an object that exists into the stack, as `ADDRESS=ID`")
	flags.Var(&f.replace, "replace", "make the resource at `ADDRESS`, which may be a pattern, anew")
	completeFlag(cmd, "move", stack.completeAddress)
	completeFlag(cmd, "import", cobra.NoFileCompletions)
	completeFlag(cmd, "replace", stack.completeAddress)
}

func (f *onceFlags) into(r *runtime.ApplyRequest) error {
	r.Replace = f.replace
	for _, argument := range f.moves {
		from, to, _ := strings.Cut(argument, "=")
		if from == "" || to == "" {
			return usage.Errorf("--move takes OLD=NEW, as in data=storage/data, and not %q", argument)
		}
		r.Moves = append(r.Moves, runtime.Move{From: ir.Address(from), To: ir.Address(to)})
	}
	for _, argument := range f.imports {
		address, id, _ := strings.Cut(argument, "=")
		if address == "" || id == "" {
			return usage.Errorf("--import takes ADDRESS=ID, and not %q", argument)
		}
		r.Imports = append(r.Imports, runtime.Import{Address: ir.Address(address), ID: id})
	}
	return nil
}
