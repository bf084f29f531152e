package cli

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hotc-project/hotc/ir/check"
	"github.com/hotc-project/hotc/runtime"
	"github.com/hotc-project/hotc/runtime/sim"
)

// This file has what a shell offers for arguments and for the values of flags. None
// of it uses the network or prints anything, and a failure only leaves a list empty.

// documentTypes are the endings of templates, environments, targets and plans.
var documentTypes = []string{"yaml", "yml", "json", "template", "hot", "heat", "env"}

func completeFlag(cmd *cobra.Command, name string, candidates cobra.CompletionFunc) {
	_ = cmd.RegisterFlagCompletionFunc(name, candidates) // it fails only for a flag that does not exist
}

func words(list ...string) cobra.CompletionFunc {
	return cobra.FixedCompletions(list, cobra.ShellCompDirectiveNoFileComp)
}

func files(endings ...string) cobra.CompletionFunc {
	return cobra.FixedCompletions(endings, cobra.ShellCompDirectiveFilterFileExt)
}

func folders(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
	return nil, cobra.ShellCompDirectiveFilterDirs
}

func oneDocument(_ *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
	if len(args) > 0 {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	return documentTypes, cobra.ShellCompDirectiveFilterFileExt
}

// commaList offers the words that a list does not have yet.
func commaList(list []string) cobra.CompletionFunc {
	return func(_ *cobra.Command, _ []string, typed string) (offers []string, _ cobra.ShellCompDirective) {
		done := typed[:strings.LastIndex(typed, ",")+1]
		for _, word := range list {
			if !slices.Contains(strings.Split(done, ","), word) {
				offers = append(offers, done+word)
			}
		}
		return offers, cobra.ShellCompDirectiveNoFileComp
	}
}

func completeProjectStack(_ *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
	w, err := newWorkspace(&inputFlags{})
	if err != nil {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	return w.Project(first(args)).Stacks(), cobra.ShellCompDirectiveNoFileComp
}

// completeName offers the stacks of hotc.yaml and those on the simulator.
func (f *stackFlags) completeName(cmd *cobra.Command, _ []string, _ string) ([]string, cobra.ShellCompDirective) {
	names, directive := completeProjectStack(cmd, nil, "")
	if b := f.simulator(cmd); b != nil {
		status, _ := b.Status(cmd.Context(), runtime.StatusRequest{})
		for _, s := range status.Stacks {
			names = append(names, s.Name)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(names))), directive
}

// completeOutput offers the outputs that a stack of hotc.yaml declares, else those on the simulator.
func (f *stackFlags) completeOutput(cmd *cobra.Command, args []string, _ string) (keys []string, directive cobra.ShellCompDirective) {
	directive = cobra.ShellCompDirectiveNoFileComp
	if len(args) > 0 {
		return nil, directive
	}
	if s := stackOnLine(cmd, ""); s != nil {
		for _, o := range s.Program.Root.Outputs {
			keys = append(keys, o.Name)
		}
	} else if b := f.simulator(cmd); b != nil {
		result, _ := b.Outputs(cmd.Context(), runtime.OutputsRequest{Stack: f.Stack})
		keys = result.Outputs.Keys()
	}
	return keys, directive
}

// completeAddress offers the resources that the root template declares, and all those on the simulator.
func (f *stackFlags) completeAddress(cmd *cobra.Command, args []string, _ string) (addresses []string, _ cobra.ShellCompDirective) {
	if s := stackOnLine(cmd, first(args)); s != nil {
		for _, r := range s.Program.Root.Resources {
			addresses = append(addresses, r.Name)
		}
	}
	if b := f.simulator(cmd); b != nil {
		status, _ := b.Status(cmd.Context(), runtime.StatusRequest{Stack: f.Stack})
		for _, s := range status.Stacks {
			for _, r := range s.Resources {
				addresses = append(addresses, string(r.Address))
			}
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(addresses))), cobra.ShellCompDirectiveNoFileComp
}

// simulator returns nil if the flags name another backend.
func (f *stackFlags) simulator(cmd *cobra.Command) runtime.Backend {
	if f.Backend != "" && f.Backend != sim.Name {
		return nil
	}
	onSim := *f
	onSim.Backend = sim.Name
	b, _ := onSim.open(cmd.Context())
	return b
}

// completeParameter offers KEY= for each parameter of the stack that is on the line so far.
func completeParameter(cmd *cobra.Command, args []string, typed string) (keys []string, _ cobra.ShellCompDirective) {
	if strings.Contains(typed, "=") {
		return nil, cobra.ShellCompDirectiveDefault
	}
	if s := stackOnLine(cmd, first(args)); s != nil {
		for _, p := range s.Program.Root.Parameters {
			keys = append(keys, p.Name+"=")
		}
	}
	return keys, cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveNoSpace
}

// stackOnLine returns the stack of a template or a plan, else that of --stack in hotc.yaml, else nil.
func stackOnLine(cmd *cobra.Command, path string) *check.Unit {
	name, _ := cmd.Flags().GetString("stack")
	if declared, _ := completeProjectStack(cmd, nil, ""); path == "" && !slices.Contains(declared, name) {
		return nil
	}
	_, s, _ := loadStack(name, path, &inputFlags{})
	return s
}
