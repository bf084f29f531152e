// Package barbican provides secrets, orders for them, and their containers. None can change. The id
// of each is its URL, as in Heat, but requests go to the catalog's endpoint, whatever host that names.
package barbican

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/hotc-project/hotc/internal/fields"
	types "github.com/hotc-project/hotc/internal/types/barbican"
	"github.com/hotc-project/hotc/internal/types/trait"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime/internal/cloud"
	"github.com/hotc-project/hotc/runtime/internal/lookup"
	"github.com/hotc-project/hotc/runtime/internal/services/mark"
	"github.com/hotc-project/hotc/runtime/internal/services/observe"
	"github.com/hotc-project/hotc/runtime/provider"
)

// The nouns, from which come a collection's path and the key of an object's URL.
const (
	secretNoun    = "secret"
	orderNoun     = "order"
	containerNoun = "container"
)

// Providers returns the provider of each type.
func Providers(c *cloud.Cloud, stack provider.Stack) map[string]provider.Provider {
	container := func(request *trait.Request, variety string) entity {
		return entity{cloud: c, stack: stack, noun: containerNoun, request: request, variety: variety}
	}
	return map[string]provider.Provider{
		types.Secret:               entity{cloud: c, stack: stack, noun: secretNoun, request: types.SecretRequest},
		types.Order:                entity{cloud: c, stack: stack, noun: orderNoun, request: types.OrderRequest},
		types.GenericContainer:     container(types.GenericRequest, "generic"),
		types.CertificateContainer: container(types.CertificateRequest, "certificate"),
		types.RSAContainer:         container(types.RSARequest, "rsa"),
	}
}

// An entity provides one of the types.
type entity struct {
	cloud   *cloud.Cloud
	stack   provider.Stack
	noun    string
	request *trait.Request
	variety string // the type of a container
}

func (e entity) api() cloud.Service { return e.cloud.Service(cloud.KeyManager) }

func pathOf(noun, ref string, below ...string) string {
	return cloud.Path(append([]string{noun + "s", types.UUID(ref)}, below...)...)
}

// withID gives an object the key by which the shared code knows it.
func (e entity) withID(object ir.Value) ir.Value {
	if object.IsNull() {
		return object
	}
	return object.With("id", object.Get(e.noun+"_ref"))
}

func (e entity) Show(ctx context.Context, ref string) (ir.Value, error) {
	object, err := e.api().Show(ctx, pathOf(e.noun, ref), "")
	if e.variety != "" && object.Get("type").Text() != e.variety {
		return ir.Null(), err
	}
	return e.withID(object), err
}

// list gives the project's objects, or those whose name is like the one given.
func (e entity) list(ctx context.Context, name string) ([]ir.Value, error) {
	filter := []string{"limit", "100"}
	if name != "" && isPlain(name) {
		filter = append(filter, "name", name)
	}
	found, err := e.api().List(ctx, "/"+e.noun+"s", e.noun+"s", filter...)
	return ir.List(found...).MapChildren(e.withID).Items(), err
}

func (e entity) Remove(ctx context.Context, ref string) error {
	return e.api().Delete(ctx, pathOf(e.noun, ref))
}

func (e entity) Create(ctx context.Context, r *provider.Resource) error {
	m, err := lookup.Build(ctx, e.cloud, r, e.request.Create)
	if err != nil {
		return err
	}
	if err := e.send(ctx, r, m); err != nil {
		return err
	}
	var object ir.Value
	err = cloud.Poll(ctx, func() (_ bool, err error) {
		object, err = mark.Current(ctx, e, r)
		return object.Get("status").Text() != "PENDING", err
	})
	if e.describe(r, object); err != nil {
		return err
	} else if r.Fault != "" {
		return errors.New(r.Fault)
	}
	return e.putMark(ctx, r, object)
}

func (e entity) describe(r *provider.Resource, object ir.Value) {
	r.Attributes, r.Fault = e.attributes(object), ""
	if object.Get("status").Text() == "ERROR" {
		r.Fault = fmt.Sprintf("the %s has the status ERROR: %s", e.noun, cmp.Or(object.Get("error_reason").Text(), "Barbican gives no reason"))
	}
}

func (entity) Update(context.Context, *provider.Resource, provider.Change) error {
	return nil // each property replaces it, so only the metadata section has changed
}

func (e entity) Read(ctx context.Context, r *provider.Resource) error {
	object, err := mark.Current(ctx, e, r)
	if err == nil {
		e.describe(r, object)
	}
	return err
}

func (e entity) Observe(ctx context.Context, r *provider.Resource) error {
	object, err := mark.Current(ctx, e, r)
	if err != nil {
		return err
	}
	if err := e.see(ctx, r, object); err != nil || r.Created {
		return err
	}
	r.ID = fields.ID(object)
	if r.Observed.Mark, err = e.markOn(ctx, object); err != nil || e.noun != secretNoun {
		return err
	}
	// A payload never changes, so only a secret that hotc did not make is decrypted.
	same, err := e.holds(ctx, object, r.Properties)
	if err == nil && !same && r.Properties.Get("payload").Truthy() {
		r.Observed.Properties = r.Observed.Properties.With("payload", ir.String("(another payload)").Secret())
	}
	return lookup.UnlessAnswered(err)
}

func (e entity) ObserveAll(ctx context.Context, resources []*provider.Resource) error {
	if !resources[0].Created {
		return nil
	}
	return observe.Several(ctx, resources, func() ([]ir.Value, error) { return e.list(ctx, "") }, e.see)
}

func (e entity) see(ctx context.Context, r *provider.Resource, object ir.Value) error {
	e.describe(r, object)
	return observe.Request(ctx, e.cloud, r, e.request, object)
}

// Delete leaves the keys that an order has generated, as Barbican does: data may be encrypted with them.
func (e entity) Delete(ctx context.Context, r *provider.Resource) error {
	err := mark.Delete(ctx, e, r)
	if kept := cmp.Or(r.Attributes.Get("secret_ref").Text(), r.Attributes.Get("container_ref").Text()); err == nil && e.noun == orderNoun && kept != "" {
		r.Warn("what the order has generated stays, as " + kept)
	}
	return err
}

func (e entity) RemoveDuplicates(ctx context.Context, r *provider.Resource) error {
	return mark.RemoveDuplicates(ctx, e, r)
}
