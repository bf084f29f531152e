package cli

import (
	"cmp"
	"context"
	"os"

	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/ir/catalog"
	"github.com/hotc-project/hotc/runtime"
	"github.com/hotc-project/hotc/runtime/discover"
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
	// available asks a cloud for the names and quotas that a stack uses.
	available func(context.Context, *stackFlags, *ir.Graph) (*catalog.Target, error)
}

var backends = []*backend{
	{name: "sim", support: sim.Support, open: openSim},
	{name: "openstack", isCloud: true, support: openstack.Support, open: openOpenStack, available: askCloud},
	{name: "heat", isCloud: true, support: heat.Support, open: openHeat, available: askCloud},
}

// A loginError says why a backend could not be opened.
type loginError struct{ error }

func (e loginError) Unwrap() error { return e.error }

// connect opens the backend for a run, whose JSON has a failure to do so among its findings.
func (b *backend) connect(ctx context.Context, f *stackFlags) (runtime.Backend, error) {
	connection, err := b.open(ctx, f)
	if err != nil {
		return nil, loginError{err}
	}
	return connection, nil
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

func askCloud(ctx context.Context, f *stackFlags, graph *ir.Graph) (*catalog.Target, error) {
	return discover.Available(ctx, discover.Options{Cloud: f.cloud}, graph)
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
