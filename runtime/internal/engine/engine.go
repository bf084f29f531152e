// Package engine runs stacks through providers, and keeps their state. The sim
// and openstack backends are this engine with different providers.
//
// A run surveys the cloud, has the planner make a plan of what it found, and
// carries that out. It walks the stack's graph as the evaluator resolves it, and
// takes each node's step. When a stack's nodes are done, it sweeps away the records
// that no node has claimed. A preview is the plan alone, and a destroy is a sweep with no walk.
package engine

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/hotc-project/hotc/internal/parallel"
	"github.com/hotc-project/hotc/internal/types"
	"github.com/hotc-project/hotc/internal/types/heat"
	"github.com/hotc-project/hotc/internal/types/trait"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/ir/catalog"
	"github.com/hotc-project/hotc/runtime"
	"github.com/hotc-project/hotc/runtime/internal/builtin"
	"github.com/hotc-project/hotc/runtime/internal/contract"
	"github.com/hotc-project/hotc/runtime/internal/lease"
	"github.com/hotc-project/hotc/runtime/internal/state"
	"github.com/hotc-project/hotc/runtime/internal/store"
	"github.com/hotc-project/hotc/runtime/internal/takeover"
	"github.com/hotc-project/hotc/runtime/provider"
)

// Config is what makes a backend of the engine.
type Config struct {
	// Support is what the backend's Support method gives. Its Name goes into
	// the state. If it lists types, it should include [OwnTypes].
	Support catalog.Backend
	// Project and Region go into the state, which is refused anywhere else.
	// Project is the project's id, and the value of OS::project_id.
	Project, Region string
	// ProjectName is the project as people know it.
	ProjectName string
	// User and Roles are those of the login. They tell what a run is able to see.
	User  string
	Roles []string
	Store store.Store
	// OtherStores, which are in the object store, tell which other stacks own what is imported.
	OtherStores []store.Store
	// StoreInCloud is set if all who are in the project can read the store.
	StoreInCloud bool
	// Names, if set, is called once for each run.
	Names func(provider.Stack) contract.Names
	// Greet, if set, runs while the lock is taken and the state is read. It may only save later requests time.
	Greet func(context.Context, *ir.Program)
	// Checker, if set, is called once for each run.
	Checker func(provider.Stack) Checker
	// RefuseCounts, if set, is asked about the wait conditions that are to wait for several signals.
	RefuseCounts func(context.Context, *ir.Graph, []ir.Address) []ir.Diagnostic
	// Heat is where stacks are taken over from, or nil.
	Heat takeover.Source
	// Key opens a state that is encrypted. An apply encrypts with it one that is not.
	Key string
	// Providers is called once for each run. The engine adds its own types.
	Providers func(provider.Stack) contract.Set
	// Schemas are those of the types that the catalog lacks.
	Schemas map[string]*catalog.TypeSchema
	// ConfigTransport and SignalTransport stand for a software_config_transport
	// and a deployment's signal_transport that a template leaves out. If empty,
	// the target's defaults do. A stack keeps those of its first apply.
	ConfigTransport, SignalTransport string
	// Parallelism is the default limit on provider calls. Zero means 16.
	Parallelism int
	// Simulation is set for a cloud that is made up, which has every region.
	Simulation bool
	// Guess is that of [eval.Options].
	Guess func(in, key ir.Value) ir.Value
	// Instant skips the pauses between the batches of a group, and those of OS::Heat::Delay.
	Instant bool
}

// OwnTypes returns the types that the engine runs without a backend's provider.
func OwnTypes() []string {
	return slices.AppendSeq(append(types.Where(isOwnGroup), heat.Stack), maps.Keys(builtin.Providers(nil, false)))
}

// isOwnGroup is false for a group that scales by itself, which takes signals.
func isOwnGroup(t *trait.Type) bool { return t.Group != nil && !t.Group.Is(trait.Scaled) }

// New returns a backend. It does no work until a method is called.
func New(config Config) runtime.Backend { return &engine{config} }

type engine struct{ config Config }

func (e *engine) Support() catalog.Backend { return e.config.Support }

// greet starts [Config.Greet], and returns what ends it.
func (e *engine) greet(ctx context.Context, program *ir.Program) (end func()) {
	ctx, cancel := context.WithCancel(ctx)
	greeter := parallel.NewGroup()
	if e.config.Greet != nil && program != nil {
		greeter.Go(func() { e.config.Greet(ctx, program) })
	}
	return func() { cancel(); greeter.Wait() }
}

func (e *engine) Preview(ctx context.Context, request runtime.ApplyRequest) (runtime.Result, error) {
	defer e.greet(ctx, request.Program)()
	current, err := e.read(ctx, request.Stack)
	if err != nil {
		return runtime.Result{}, err
	}
	plan, result, err := e.newSession(request.Stack, request.Controls, current).plan(ctx, request)
	if err != nil {
		return result, err
	}
	return plan.Preview()
}

func (e *engine) Apply(ctx context.Context, request runtime.ApplyRequest) (runtime.Result, error) {
	defer e.greet(ctx, request.Program)()
	return e.locked(ctx, request.Stack, "apply", request.Controls, func(ctx context.Context, s *session) (runtime.Result, error) {
		if request.Program == nil {
			return runtime.Result{}, errors.New("an apply needs a program")
		}
		return s.perform(ctx, request)
	})
}

func (e *engine) Destroy(ctx context.Context, request runtime.DestroyRequest) (runtime.Result, error) {
	return e.locked(ctx, request.Stack, "destroy", request.Controls, func(ctx context.Context, s *session) (runtime.Result, error) {
		if s.state.Get(state.Root) == nil {
			return runtime.Result{}, e.noStack(request.Stack)
		}
		return s.perform(ctx, runtime.ApplyRequest{Stack: request.Stack, Controls: request.Controls})
	})
}

func (e *engine) Outputs(ctx context.Context, request runtime.OutputsRequest) (runtime.OutputsResult, error) {
	current, err := e.read(ctx, request.Stack)
	if err != nil {
		return runtime.OutputsResult{}, err
	}
	root := current.Get(state.Root)
	switch {
	case root == nil:
		return runtime.OutputsResult{}, e.noStack(request.Stack)
	case root.Stack.Outputs.IsNull():
		return runtime.OutputsResult{}, fmt.Errorf("stack %q has no outputs yet, since no apply of it has completed", request.Stack)
	}
	return runtime.OutputsResult{Outputs: root.Stack.Outputs.Value, Faults: root.Stack.Faults}, nil
}

func (e *engine) Unlock(ctx context.Context, request runtime.UnlockRequest) (runtime.UnlockResult, error) {
	if err := runtime.CheckName(request.Stack); err != nil {
		return runtime.UnlockResult{}, err
	}
	holder, err := lease.Break(ctx, e.config.Store, request.Stack)
	return runtime.UnlockResult{Holder: holder}, err
}

func (e *engine) read(ctx context.Context, stack string) (*state.Journal, error) {
	if err := runtime.CheckName(stack); err != nil {
		return nil, err
	}
	return state.Read(ctx, e.config.location(stack))
}

func (c *Config) location(stack string) state.Location {
	return state.Location{
		Store: c.Store, Key: c.Key,
		Identity: state.Identity{Stack: stack, Backend: c.Support.Name, Project: c.Project, Region: c.Region},
	}
}

func (e *engine) noStack(stack string) error {
	return fmt.Errorf("%w: %q has no state in %s", runtime.ErrNoStack, stack, e.config.Store.Where(stack, store.Snapshot))
}
