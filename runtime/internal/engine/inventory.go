package engine

import (
	"context"
	"errors"
	"slices"

	"github.com/hotc-project/hotc/internal/schemas"
	"github.com/hotc-project/hotc/internal/types"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime/internal/builtin"
	"github.com/hotc-project/hotc/runtime/internal/contract"
	"github.com/hotc-project/hotc/runtime/internal/planner"
	"github.com/hotc-project/hotc/runtime/internal/state"
	"github.com/hotc-project/hotc/runtime/provider"
)

// An inventory is a stack's records together with their providers.
type inventory struct {
	name         string
	state        *state.State
	catalog      *schemas.Catalog
	providers    contract.Set
	checker      Checker
	world        *world
	knownSecrets knownSecrets
}

func newInventory(config *Config, name string, current *state.State) *inventory {
	v := &inventory{name: name, state: current, catalog: schemas.For(nil), checker: unchecked{}}
	own, others := builtin.Providers(records{v}, config.Instant), config.Providers(records{v})
	v.providers = func(name string) (contract.Type, bool) {
		if p, ok := own[name]; ok {
			return contract.Type{Provider: p, Local: true}, true
		}
		if t, ok := others(schemas.Base(name)); ok {
			return t, true
		}
		// A placeholder does nothing, nor does a nested stack that has an external_id.
		t := v.catalog.Type(name)
		inert := name == "" || t != nil && t.Placeholder || isOwnGroup(types.Of(name))
		return contract.Type{Provider: builtin.None{}, Local: true}, inert
	}
	v.world = &world{inventory: v}
	if config.Names != nil {
		v.world.names = config.Names(records{v})
	}
	if config.Checker != nil {
		v.checker = atHome{config.Checker(homeRecords{records{v}}), v}
	}
	return v
}

// providerAs returns a type's provider, if it has the optional methods of T.
func providerAs[T any](v *inventory, typeName string) (T, bool) {
	t, _ := v.providers(typeName)
	as, ok := t.Provider.(T)
	return as, ok
}

func (v *inventory) resource(record *state.Record, h provider.Host) *provider.Resource {
	resource := &provider.Resource{
		Address: record.Address, Origin: record.FirstAddress(), Type: record.Type, Mark: record.Mark, Name: record.Name,
		Properties: record.Properties.Value, Given: record.Given, Metadata: record.Metadata.Value, Created: record.Life.Made(),
		ID: record.ID, Reference: record.Reference.Value, Attributes: record.Attributes.Value, Data: record.Data.Value,
		Uncertain: record.Uncertain, External: record.External, Host: h,
	}
	resource.Mask = v.knownSecrets.maskFor(resource)
	if resource.Reference.Text() == resource.ID && resource.Reference.IsSecret() {
		resource.Reference = ir.Null() // it was added only to keep the secrecy
	}
	if stack := v.state.Get(record.Parent); stack != nil {
		resource.StackName, resource.StackID = stack.Name, stack.ID
	}
	return resource
}

// attribute gives one of a record's attributes, and says whether it had to ask the cloud.
// With live set it asks anew for what it has asked before.
func (v *inventory) attribute(ctx context.Context, record *state.Record, name string, live bool) (value ir.Value, fetched bool, err error) {
	if value, ok := record.Attributes.Lookup(name); ok || record.Stack != nil {
		return value, false, nil
	}
	// Of another user's resource, only what is recorded can be had.
	if value, ok := record.Fetched.Lookup(name); ok && !live || v.world.Presence(record) == planner.Foreign {
		return value, false, nil
	}
	fetcher, ok := providerAs[provider.Fetcher](v, record.Type)
	if !ok {
		return ir.Null(), false, nil
	}
	resource := v.resource(record, readOnly{})
	if value, err = fetcher.Fetch(ctx, resource, name); err != nil {
		return ir.Null(), false, masked(err, resource)
	}
	return v.knownSecrets.repeatedBy(resource).With(v.secretsNamedBy(ir.List(value, resource.Properties))).MarkSecrets(value), true, nil
}

// readOnly is the host of a call that changes nothing.
type readOnly struct{}

func (readOnly) Save(context.Context) error { return nil }
func (readOnly) Warn(string)                {}
func (readOnly) Wait(ctx context.Context, _ string, wait func(context.Context) error) error {
	return wait(ctx)
}

// records is the inventory as providers see it.
type records struct{ of *inventory }

func (s records) Find(idOrReference string) (*provider.Resource, bool) {
	record := s.of.state.Find(idOrReference)
	if record == nil {
		return nil, false
	}
	return s.of.resource(record, readOnly{}), true
}

func (s records) All() (all []*provider.Resource) {
	for _, record := range resourcesOf(s.of.state) {
		all = append(all, s.of.resource(record, readOnly{}))
	}
	return all
}

func (s records) Deletes(ctx context.Context, id string) bool {
	t, ok := ctx.Value(taskKey{}).(*task)
	return ok && slices.ContainsFunc(t.run.plan.Removals, func(r *planner.Removal) bool { return r.Record.ID == id && !r.Forgets })
}

func (s records) Creates(ctx context.Context, typeName string) int {
	if t, ok := ctx.Value(taskKey{}).(*task); ok {
		return t.run.plan.Creates[typeName]
	}
	return 0
}

func (s records) Edit(ctx context.Context, idOrReference string, edit func(*provider.Resource) error) error {
	t, ok := ctx.Value(taskKey{}).(*task)
	if !ok {
		return errors.New("a resource cannot be edited from a call that only reads")
	}
	record := s.of.state.Find(idOrReference)
	if record == nil {
		return provider.ErrGone
	}
	return t.call(record, func(ctx context.Context, resource *provider.Resource) error {
		if err := edit(resource); err != nil {
			return err
		}
		return resource.Save(ctx)
	})
}
