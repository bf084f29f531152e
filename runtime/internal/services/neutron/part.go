package neutron

import (
	"context"
	"net/http"

	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime/internal/cloud"
	"github.com/hotc-project/hotc/runtime/internal/lookup"
	"github.com/hotc-project/hotc/runtime/internal/services/observe"
	"github.com/hotc-project/hotc/runtime/provider"
)

// A part provides a type whose objects are below another, as a QoS rule is below its policy.
type part struct {
	object object // but for its collection
	// property names the parent, which is of that kind and in the collection parents.
	property string
	kind     lookup.Kind
	parents  string
}

// parent is the key of Data for the parent's id, since its name may change.
const parent = "parent"

// in returns the provider for the objects of the resource's parent.
func (p part) in(ctx context.Context, r *provider.Resource) (o object, err error) {
	id := r.Data.Get(parent)
	if id.IsNull() {
		if id, err = lookup.ID(ctx, p.object.cloud, p.kind, r.Properties.Get(p.property), p.property); err != nil {
			return o, err
		} else if id.IsNull() {
			return o, provider.Invalid(p.property, "%s is empty", p.property)
		}
		r.Data = r.Data.With(parent, id)
	}
	o = p.object
	o.collection, o.below = p.parents+cloud.Path(id.Text(), o.plural()), true
	return o, nil
}

// with calls a method of that provider.
func (p part) with(ctx context.Context, r *provider.Resource, method func(object, context.Context, *provider.Resource) error) error {
	o, err := p.in(ctx, r)
	if err != nil {
		return err
	}
	return method(o, ctx, r)
}

func (p part) Create(ctx context.Context, r *provider.Resource) error {
	o, err := p.in(ctx, r)
	if err == nil && !o.bare { // that saves before its request anyway
		err = r.Save(ctx)
	}
	if err != nil {
		return err
	}
	return o.Create(ctx, r)
}

func (p part) Read(ctx context.Context, r *provider.Resource) error {
	return p.with(ctx, r, object.Read)
}

// Update waits for a conflict to pass, since the part that it is with may be changing too.
func (p part) Update(ctx context.Context, r *provider.Resource, c provider.Change) error {
	o, err := p.in(ctx, r)
	if err != nil {
		return err
	}
	return cloud.Insist(ctx, longestWait, func() error { return o.Update(ctx, r, c) }, http.StatusConflict)
}

func (p part) Delete(ctx context.Context, r *provider.Resource) error {
	if r.Data.Get(parent).IsNull() && r.ID == "" { // the parent is saved before anything is sent
		return nil
	}
	return p.with(ctx, r, object.Delete)
}

func (p part) RemoveDuplicates(ctx context.Context, r *provider.Resource) error {
	return p.with(ctx, r, object.RemoveDuplicates)
}

func (p part) Fetch(ctx context.Context, r *provider.Resource, attribute string) (ir.Value, error) {
	o, err := p.in(ctx, new(*r))
	if err != nil {
		return ir.Null(), err
	}
	return o.Fetch(ctx, r, attribute)
}

func (p part) Observe(ctx context.Context, r *provider.Resource) error {
	return p.with(ctx, r, object.Observe)
}

// ObserveAll takes a listing for each parent.
func (p part) ObserveAll(ctx context.Context, resources []*provider.Resource) error {
	return observe.ByParent(ctx, resources, func(r *provider.Resource) (string, error) {
		o, err := p.in(ctx, r)
		if err != nil {
			return "", err
		}
		return o.path(), nil
	}, func(path string) ([]ir.Value, error) { return p.object.api().List(ctx, path, p.object.plural()) }, p.object.see)
}
