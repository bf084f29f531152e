package driver

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/hotc-project/hotc/compiler/project"
	"github.com/hotc-project/hotc/runtime"
	"github.com/hotc-project/hotc/runtime/openstack"
	"github.com/hotc-project/hotc/runtime/sim"
)

// StateKeyVariable holds the passphrase that encrypts a state.
const StateKeyVariable = "HOTC_STATE_KEY"

// A Location says which stack is meant, and where it is. What is empty comes from
// the plan, from hotc.yaml or from the environment.
type Location struct {
	Stack, Backend string
	Cloud          string // an entry of clouds.yaml
	StateDir       string
	StateKey       string
	// Answers speak for the simulator's servers.
	Answers sim.Answers

	projectState string
}

// A Connection is a complete location, with its backend.
type Connection struct {
	Location Location
	Backend  Backend
}

// Open logs in. Its error is a [LoginError].
func (c Connection) Open(ctx context.Context) (runtime.Backend, error) {
	b, err := c.Backend.Open(ctx, c.Location)
	if err != nil {
		return nil, LoginError{err}
	}
	return b, nil
}

// Locate completes a location. It does not use the network.
func (d *Driver) Locate(at Location) (Connection, error) {
	var err error
	if at.Backend == "" {
		if at.Backend, err = d.defaultBackend(at); err != nil {
			return Connection{}, err
		}
	}
	i := indexOf(d.backends, at.Backend)
	if i < 0 {
		return Connection{}, fmt.Errorf("this hotc has no backend %q: name another with --backend", at.Backend)
	}
	at.StateKey, at.projectState = cmp.Or(at.StateKey, os.Getenv(StateKeyVariable)), d.projectState()
	return Connection{at, d.backends[i]}, nil
}

// defaultBackend does not guess when a cloud is at hand: a run that only seemed real
// would be as bad as a real one that was not meant.
func (d *Driver) defaultBackend(at Location) (string, error) {
	p := d.Project("")
	if setup, _ := p.Setup(); setup.Backend != "" {
		return setup.Backend, nil
	}
	if err := CheckSetup(p); err != nil {
		return "", fmt.Errorf("cannot tell the backend, since %w: mend that, or give --backend", err)
	}
	if openstack.Configured(at.Cloud) {
		return "", Usagef("a cloud is configured, so say where the stack runs: --backend %s, or backend in %s", strings.Join(d.options.BackendNames(), "|"), project.ConfigName)
	}
	d.note("using the simulator, since no backend is named and no cloud is configured: nothing is real")
	return sim.Name, nil
}
