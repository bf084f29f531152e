package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/hotc-project/hotc/driver"
	"github.com/hotc-project/hotc/internal/usage"
	"github.com/hotc-project/hotc/runtime"
)

// stackFlags say which stack is meant, and where it is.
type stackFlags struct {
	driver.Location

	all bool
}

func (f *stackFlags) add(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.Stack, "stack", "", "the stack's `NAME`")
	completeFlag(cmd, "stack", f.completeName)
	addChoice(cmd, &f.Backend, "backend", "where the stack runs", extensions.BackendNames()...)
	addCloud(cmd, &f.Cloud)
	cmd.Flags().StringVar(&f.StateDir, "state-dir", "", "keep state in `DIR` (default .hotc on sim, the object store on openstack)")
	completeFlag(cmd, "state-dir", folders)
}

func (f *stackFlags) requireName() error {
	if f.Stack == "" {
		return usage.Errorf("name the stack with --stack NAME")
	}
	return nil
}

// locate is for a command that has no plan.
func (f *stackFlags) locate() (driver.Connection, error) {
	w, err := newWorkspace(&inputFlags{})
	if err != nil {
		return driver.Connection{}, err
	}
	return w.Locate(f.Location)
}

func (f *stackFlags) open(ctx context.Context) (runtime.Backend, error) {
	c, err := f.locate()
	if err != nil {
		return nil, err
	}
	return c.Open(ctx)
}

// named adds the stack's name to the error that there is none.
func (f *stackFlags) named(err error) error {
	if errors.Is(err, runtime.ErrNoStack) {
		return fmt.Errorf("there is no stack %q; `hotc status` lists those that exist", f.Stack)
	}
	return err
}
