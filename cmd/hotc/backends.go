package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hotc-project/hotc/ir/catalog"
	"github.com/hotc-project/hotc/runtime"
	"github.com/hotc-project/hotc/runtime/heat"
	"github.com/hotc-project/hotc/runtime/openstack"
	"github.com/hotc-project/hotc/runtime/sim"
)

// A backend is a value of --backend.
type backend struct {
	name    string
	isCloud bool                   // it changes real things, so a run asks first
	support func() catalog.Backend // must not use the network
	open    func(context.Context, *stackFlags) (runtime.Backend, error)
}

var backends = []*backend{
	{name: "sim", support: sim.Support, open: openSim},
	{name: "openstack", isCloud: true, support: openstack.Support, open: openOpenStack},
	{name: "heat", isCloud: true, support: heat.Support, open: openHeat},
}

// stateKeyVariable holds the passphrase that encrypts the state's secrets.
const stateKeyVariable = "HOTC_STATE_KEY"

func openSim(_ context.Context, f *stackFlags) (runtime.Backend, error) {
	return sim.New(sim.Options{StateDir: cmp.Or(f.stateDir, projectStateDir()), StateKey: os.Getenv(stateKeyVariable), Answers: f.answers}), nil
}

func openOpenStack(ctx context.Context, f *stackFlags) (runtime.Backend, error) {
	return openstack.New(ctx, openstack.Options{Cloud: f.cloud, StateDir: f.stateDir, StateKey: os.Getenv(stateKeyVariable)})
}

func openHeat(ctx context.Context, f *stackFlags) (runtime.Backend, error) {
	return heat.New(ctx, heat.Options{Cloud: f.cloud})
}

func backendNames() []string {
	names := make([]string, len(backends))
	for i, b := range backends {
		names[i] = b.name
	}
	return names
}

func backendNamed(name string) *backend {
	for _, b := range backends {
		if b.name == name {
			return b
		}
	}
	return nil
}

// stackFlags say which stack is meant, and where it is.
type stackFlags struct {
	name, backend, cloud, stateDir string
	answers                        sim.Answers // from --sim-answers
}

func (f *stackFlags) add(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.name, "stack", "", "the stack's `NAME`")
	addChoice(cmd, &f.backend, "backend", "where the stack runs", backendNames()...)
	cmd.Flags().StringVar(&f.cloud, "os-cloud", "", "the cloud's `NAME` in clouds.yaml (default $OS_CLOUD)")
	cmd.Flags().StringVar(&f.stateDir, "state-dir", "", "keep state in `DIR` (default .hotc on sim, the object store on openstack)")
}

func (f *stackFlags) requireName() error {
	if f.name == "" {
		return usagef("name the stack with --stack NAME")
	}
	return nil
}

// choose returns the backend that the flag names, else that of the plan, else that of
// hotc.yaml. With a cloud at hand it does not guess: a run that only seemed real would be as bad
// as a real one that was not meant.
func (f *stackFlags) choose(planned string) (*backend, error) {
	name := cmp.Or(f.backend, planned)
	if name == "" {
		var err error
		if name, err = configuredBackend(); err != nil {
			return nil, err
		}
	}
	switch {
	case name != "":
	case openstack.Configured(f.cloud):
		return nil, usagef("a cloud is configured, so say where the stack runs: --backend %s", strings.Join(backendNames(), "|"))
	default:
		name = "sim"
		notef("using the simulator, since no backend is named and no cloud is configured: nothing is real")
	}
	if b := backendNamed(name); b != nil {
		return b, nil
	}
	return nil, fmt.Errorf("the plan is for backend %q, which this hotc lacks: name another with --backend", name)
}

// open connects to the backend, for a command that has no plan.
func (f *stackFlags) open(ctx context.Context) (runtime.Backend, error) {
	b, err := f.choose("")
	if err != nil {
		return nil, err
	}
	return b.open(ctx, f)
}

// explain adds the stack's name to the error that there is none.
func (f *stackFlags) explain(err error) error {
	if errors.Is(err, runtime.ErrNoStack) {
		return fmt.Errorf("there is no stack %q; `hotc status` lists those that exist", f.name)
	}
	return err
}
