package driver

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"

	"github.com/hotc-project/hotc/internal/input"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/ir/catalog"
	"github.com/hotc-project/hotc/runtime"
	"github.com/hotc-project/hotc/runtime/heat"
	"github.com/hotc-project/hotc/runtime/openstack"
	"github.com/hotc-project/hotc/runtime/sim"
)

// A Backend is a value of --backend. Only Name and Open must be set.
type Backend struct {
	Name string
	// Simulates is set if it changes nothing real, so that a run need not ask first.
	Simulates bool
	// Support must not use the network. Without it, the backend is taken to run anything.
	Support func() catalog.Backend
	Open    func(context.Context, Location) (runtime.Backend, error)
	// Available asks the cloud for the services and names that a stack uses, and for what is left of its quotas.
	// An apply calls it from [runtime.Controls.Confirm], which the backend must therefore ask before it touches anything.
	Available func(context.Context, Location, *ir.Graph) (*catalog.Target, error)
}

func (b Backend) support() (support catalog.Backend) {
	if b.Support != nil {
		support = b.Support()
	}
	support.Name = b.Name
	return support
}

// BackendNames returns the names of all backends, the built-in ones first.
func (e Extensions) BackendNames() (names []string) {
	for _, b := range e.allBackends() {
		names = append(names, b.Name)
	}
	return names
}

func (e Extensions) allBackends() []Backend {
	support := func() catalog.Backend { return openstack.Support(e.Types...) }
	all := []Backend{
		{Name: sim.Name, Simulates: true, Support: sim.Support, Open: e.openSim},
		{Name: openstack.Name, Support: support, Open: e.openOpenStack, Available: askCloud},
		{Name: heat.Name, Support: heat.Support, Open: openHeat, Available: askHeat},
	}
	for _, b := range e.Backends {
		if i := indexOf(all, b.Name); i >= 0 {
			all[i] = b
		} else {
			all = append(all, b)
		}
	}
	return all
}

func indexOf(backends []Backend, name string) int {
	return slices.IndexFunc(backends, func(b Backend) bool { return b.Name == name })
}

func (e Extensions) openSim(_ context.Context, at Location) (runtime.Backend, error) {
	return sim.New(sim.Options{StateDir: cmp.Or(at.StateDir, at.projectState), Memory: at.Memory, StateKey: at.StateKey, Answers: at.Answers, Types: e.Types}), nil
}

func (e Extensions) openOpenStack(ctx context.Context, at Location) (runtime.Backend, error) {
	return openstack.New(ctx, openstack.Options{Cloud: at.Cloud, Region: at.Region, Fixed: at.fixed, StateDir: at.StateDir, StateKey: at.StateKey, Types: e.Types})
}

func openHeat(ctx context.Context, at Location) (runtime.Backend, error) {
	return heat.New(ctx, heat.Options{Cloud: at.Cloud, Region: at.Region, Fixed: at.fixed})
}

func askCloud(ctx context.Context, at Location, graph *ir.Graph) (*catalog.Target, error) {
	return openstack.Available(ctx, openstack.Options{Cloud: at.Cloud, Region: at.Region, Fixed: at.fixed}, graph)
}

func askHeat(ctx context.Context, at Location, graph *ir.Graph) (*catalog.Target, error) {
	return heat.Available(ctx, heat.Options{Cloud: at.Cloud, Region: at.Region, Fixed: at.fixed}, graph)
}

// projectState returns where the simulator keeps the stacks of a project that has a
// hotc.yaml, so that each of its folders sees the same ones. It is "" where the
// working directory will do.
func (d *Driver) projectState() string {
	dir := filepath.FromSlash(d.Project("").Dir())
	if _, err := os.Stat(filepath.Join(dir, input.ConfigName)); err != nil || dir == d.dir {
		return ""
	}
	return filepath.Join(dir, ".hotc")
}
