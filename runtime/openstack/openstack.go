// Package openstack is a backend that calls Nova, Neutron, Cinder, Glance and
// Swift itself, so it needs no Heat. It makes what Heat would make.
package openstack

import (
	"context"
	"fmt"

	"github.com/hotc-project/hotc/runtime"
	"github.com/hotc-project/hotc/runtime/internal/cloud"
	"github.com/hotc-project/hotc/runtime/internal/engine"
	"github.com/hotc-project/hotc/runtime/internal/provider"
	"github.com/hotc-project/hotc/runtime/internal/store"
	"github.com/hotc-project/hotc/runtime/openstack/internal/swift"
)

// Options are the backend's settings.
type Options struct {
	// Cloud names an entry of clouds.yaml. Empty means OS_CLOUD, or else the
	// other OS_* variables.
	Cloud string
	// StateDir is the folder for the stacks' state. Empty means the container
	// hotc-state in the project's object store, and New fails if there is none.
	StateDir string
	// StateKey encrypts the state, unless it is empty.
	StateKey string
}

// Configured reports whether a cloud is named, by the argument or by the
// environment. It reads no file and makes no request.
func Configured(cloudName string) bool { return cloud.Configured(cloudName) }

// New logs in to the cloud and returns the backend for its project. The context
// is for the login only. The backend renews its token, and needs no closing.
func New(ctx context.Context, o Options) (runtime.Backend, error) {
	c, err := cloud.Connect(ctx, o.Cloud)
	if err != nil {
		return nil, err
	}
	state := store.Folder(o.StateDir)
	if o.StateDir == "" {
		if _, err := c.Service(cloud.ObjectStore).Endpoint(); err != nil {
			return nil, fmt.Errorf("there is nowhere to keep the state: %w; give --state-dir a folder that outlives this run", err)
		}
		state = swift.Store(c)
	}
	return newBackend(c, state, o.StateKey), nil
}

func newBackend(c *cloud.Cloud, state store.Store, key string) runtime.Backend {
	return engine.New(engine.Config{
		Support: Support(),
		Project: c.ProjectID,
		Region:  c.Region,
		Store:   state,
		Key:     key,
		Providers: func(stack provider.Stack) provider.Set {
			types := providers(c.ForRun(), stack)
			return func(name string) (provider.Type, bool) {
				t, ok := types[name]
				return t, ok
			}
		},
		ConfigTransport: configTransport,
		SignalTransport: signalTransport,
	})
}
