// Package openstack is a backend that calls Nova, Neutron, Cinder, Glance and
// Swift itself, so it needs no Heat. It makes what Heat would make.
package openstack

import (
	"context"
	"fmt"

	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/ir/catalog"
	"github.com/hotc-project/hotc/runtime"
	"github.com/hotc-project/hotc/runtime/heat"
	"github.com/hotc-project/hotc/runtime/internal/cloud"
	"github.com/hotc-project/hotc/runtime/internal/contract"
	"github.com/hotc-project/hotc/runtime/internal/discover"
	"github.com/hotc-project/hotc/runtime/internal/engine"
	"github.com/hotc-project/hotc/runtime/internal/lookup"
	"github.com/hotc-project/hotc/runtime/internal/objects"
	"github.com/hotc-project/hotc/runtime/internal/services"
	"github.com/hotc-project/hotc/runtime/internal/services/swift"
	"github.com/hotc-project/hotc/runtime/internal/store"
	"github.com/hotc-project/hotc/runtime/provider"
)

// Name is the backend's, in flags, plans and states.
const Name = "openstack"

// Options are the backend's settings.
type Options struct {
	// Cloud names an entry of clouds.yaml. Empty means OS_CLOUD, or else the
	// other OS_* variables.
	Cloud string
	// Region, unless it is empty, beats both clouds.yaml and OS_REGION_NAME.
	Region string
	// Fixed makes the region that clouds.yaml gives the cloud beat OS_REGION_NAME.
	Fixed bool
	// StateDir is the folder for the stacks' state. Empty means the container
	// hotc-state in the project's object store, and New fails if there is none.
	StateDir string
	// StateKey encrypts the state, unless it is empty.
	StateKey string
	// Types are run beside the built-in ones.
	Types []provider.Definition
}

func (o Options) choice() cloud.Choice {
	return cloud.Choice{Cloud: o.Cloud, Region: o.Region, Fixed: o.Fixed}
}

// Configured reports whether a cloud is named, by the argument or by the
// environment. It reads no file and makes no request.
func Configured(cloudName string) bool { return cloud.Configured(cloudName) }

// New logs in to the cloud and returns the backend for its project. The context
// is for the login only. The backend renews its token, and needs no closing.
func New(ctx context.Context, o Options) (runtime.Backend, error) {
	c, err := o.choice().Connect(ctx)
	if err != nil {
		return nil, err
	}
	if _, err := c.Service(cloud.ObjectStore).Endpoint(); err != nil && o.StateDir == "" {
		return nil, fmt.Errorf("there is nowhere to keep the state: %w; give --state-dir a folder that outlives this run", err)
	}
	return newBackend(c, o), nil
}

// Describe returns the cloud as a target, as hotc target pull writes it.
func Describe(ctx context.Context, o Options) (*catalog.Target, error) {
	return discover.Target(ctx, o.choice())
}

// Available says what the cloud has now of the services and the things that a stack names, and what
// is left of the quotas that it draws on. It serves any backend that calls the services itself.
func Available(ctx context.Context, o Options, graph *ir.Graph) (*catalog.Target, error) {
	return discover.Available(ctx, o.choice(), graph, false)
}

func newBackend(c *cloud.Cloud, o Options) runtime.Backend {
	state, others := objects.Store(c), []lookup.Home{lookup.InHeat}
	var otherStores []store.Store
	if o.StateDir != "" {
		if c.Has(cloud.ObjectStore) {
			otherStores = append(otherStores, state)
		}
		state, others = store.Folder(o.StateDir), append(others, lookup.InSwift)
	}
	return engine.New(engine.Config{
		Support:      Support(o.Types...),
		Schemas:      provider.Schemas(o.Types),
		Project:      c.ProjectID,
		ProjectName:  c.ProjectName,
		Region:       c.Region,
		User:         c.UserID,
		Roles:        c.Roles,
		Store:        state,
		StoreInCloud: o.StateDir == "",
		Heat:         heat.Source(c),
		OtherStores:  otherStores,
		Key:          o.StateKey,
		Names:        func(provider.Stack) contract.Names { return lookup.Names(c, others...) },
		Greet:        func(ctx context.Context, program *ir.Program) { services.Greet(ctx, c, program) },
		RefuseCounts: func(ctx context.Context, graph *ir.Graph, conditions []ir.Address) []ir.Diagnostic {
			return swift.Sharing().Refuse(ctx, c, graph, conditions)
		},
		Providers: func(stack provider.Stack) contract.Set {
			run := c.ForRun()
			types := providers(run, stack)
			for _, own := range o.Types {
				if own.New != nil {
					types[own.Name] = contract.Type{Provider: own.New(func(kind string) provider.Service { return run.Service(cloud.Kind(kind)) }, stack)}
				}
			}
			return func(name string) (contract.Type, bool) {
				t, ok := types[name]
				return t, ok
			}
		},
		ConfigTransport: configTransport,
		SignalTransport: signalTransport,
	})
}
