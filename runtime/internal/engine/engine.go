// Package engine runs stacks through providers, and keeps their state. The sim
// and openstack backends are this engine with different providers.
package engine

import (
	"github.com/hotc-project/hotc/ir/catalog"
	"github.com/hotc-project/hotc/runtime"
	"github.com/hotc-project/hotc/runtime/internal/provider"
	"github.com/hotc-project/hotc/runtime/internal/store"
)

// Config is what makes a backend of the engine.
type Config struct {
	// Support is what the backend's Support method gives. Its Name goes into
	// the state. If it lists types, it should include [OwnTypes].
	Support catalog.Backend
	// Project and Region go into the state, which is refused anywhere else.
	// Project is the project's id, and the value of OS::project_id.
	Project, Region string
	Store           store.Store
	// Key encrypts the state, unless it is empty.
	Key string
	// Providers is called once for each run. The engine adds its own types.
	Providers func(provider.Stack) provider.Set
	// ConfigTransport and SignalTransport stand for a software_config_transport
	// and a deployment's signal_transport that a template leaves out. If empty,
	// the target's defaults do. A stack keeps those of its first apply.
	ConfigTransport, SignalTransport string
	// Parallelism is the default limit on provider calls. Zero means 16.
	Parallelism int
}

// OwnTypes returns the types that the engine runs without a backend's provider.
func OwnTypes() []string {
	return []string{
		"OS::Heat::CloudConfig", "OS::Heat::MultipartMime", "OS::Heat::None", "OS::Heat::RandomString",
		"OS::Heat::ResourceChain", "OS::Heat::ResourceGroup", "OS::Heat::SoftwareConfig",
		"OS::Heat::StructuredConfig", "OS::Heat::TestResource", "OS::Heat::Value",
	}
}

// New returns a backend. It does no work until a method is called.
func New(config Config) runtime.Backend { return &engine{config: config} }

type engine struct {
	runtime.Backend
	config Config
}

func (e *engine) Support() catalog.Backend { return e.config.Support }
