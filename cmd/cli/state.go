package cli

import (
	"context"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/hotc-project/hotc/cmd/cli/internal/report"
	"github.com/hotc-project/hotc/driver"
	"github.com/hotc-project/hotc/internal/rekey"
	"github.com/hotc-project/hotc/internal/usage"
)

const newStateKeyVariable = "HOTC_NEW_STATE_KEY"

type rekeyOptions struct {
	stack      stackFlags
	plainState bool
}

func stateCommand() *cobra.Command {
	var o rekeyOptions
	rekey := &cobra.Command{
		Use:   "rekey [--stack] NAME",
		Short: "Change the key that encrypts a stack's state",
		Long: "Open the state with HOTC_STATE_KEY, or with none if it is plain, and encrypt it\n" +
			"with HOTC_NEW_STATE_KEY. Nothing else in the cloud is touched. If the command\n" +
			"is cut short, one of the two keys opens the state: run it again to finish.",
		Example: examples(
			"hotc state rekey --stack web --backend openstack",
			"hotc state rekey --stack web --backend openstack --plain-state",
		),
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: o.stack.completeName,
		RunE:              func(cmd *cobra.Command, args []string) error { return o.run(cmd.Context(), first(args)) },
	}
	o.stack.add(rekey)
	rekey.Flags().BoolVar(&o.plainState, "plain-state", false, "remove the encryption, even if the state holds secrets")
	cmd := &cobra.Command{
		Use:     "state",
		Short:   "Work with a stack's state",
		Long:    "The state is hotc's record of a stack on sim or openstack. status and output\nread it.",
		Example: examples("hotc state rekey --stack web --backend openstack"),
		Args:    cobra.NoArgs,
		RunE:    func(*cobra.Command, []string) error { return usage.Errorf("say what to do: hotc state rekey") },
	}
	cmd.AddCommand(rekey)
	return cmd
}

func (o *rekeyOptions) run(ctx context.Context, name string) error {
	if name != "" && o.stack.Stack != "" && name != o.stack.Stack {
		return usage.Errorf("name one stack: this has both %q and --stack %s", name, o.stack.Stack)
	} else if name != "" {
		o.stack.Stack = name
	}
	if err := o.stack.requireName(); err != nil {
		return err
	}
	b, err := o.stack.open(ctx)
	if err != nil {
		return err
	}
	keeper, ok := b.(rekey.Backend)
	if !ok {
		return fmt.Errorf("the %s backend keeps no state, so there is no key to change", b.Support().Name)
	}
	result, err := keeper.Rekey(ctx, rekey.Request{Stack: o.stack.Stack, NewKey: os.Getenv(newStateKeyVariable), PlainState: o.plainState})
	if err != nil {
		return o.stack.named(err)
	}
	return show(os.Stdout, func(p *report.Printer) {
		where := report.Where{Stack: o.stack.Stack, Site: result.Site}
		switch {
		case !o.plainState:
			p.Linef("the state of %s has the new key: set %s to it from now on", where, driver.StateKeyVariable)
		case result.PlainSecrets:
			p.Linef("the state of %s is plain, with its secrets: unset %s, or the next apply encrypts it", where, driver.StateKeyVariable)
		default:
			p.Linef("the state of %s is plain: unset %s, or the next apply encrypts it", where, driver.StateKeyVariable)
		}
	})
}
