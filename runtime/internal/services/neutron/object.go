// Package neutron provides the OS::Neutron types.
package neutron

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/hotc-project/hotc/internal/fields"
	"github.com/hotc-project/hotc/internal/types/trait"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime/internal/cloud"
	"github.com/hotc-project/hotc/runtime/internal/lookup"
	"github.com/hotc-project/hotc/runtime/internal/services/mark"
	"github.com/hotc-project/hotc/runtime/provider"
)

// longestWait is how long a removal waits for whatever still uses the object. Nova
// releases a deleted server's ports in its own time.
const longestWait = 20 * time.Second

// An object provides a type that is one object in one of Neutron's collections.
// Its mark is the last word of its description, if it has one.
type object struct {
	cloud   *cloud.Cloud
	request *trait.Request
	// collection is the path of the objects, if the request's key does not tell it.
	collection string
	// below is set if that path is below another object.
	below bool
	// filter names the field that narrows a search for it, if that is not the description.
	filter string
	// bare is set if the object has no description, or no room in it. It is then known by its fields.
	bare  bool
	stack provider.Stack
	// shared, if set, is a listing that may have the objects. It needs the stack.
	shared listing
	// agents is "dhcp" or "l3" if agents host the object.
	agents string
	// stable lists the attributes that only an update changes.
	stable []string
	// finish, if set, makes the calls that follow a create or an update. current
	// is the object; for a create, c names every property that has a value.
	finish func(ctx context.Context, r *provider.Resource, current ir.Value, c provider.Change) error
	// amend, if set, reads back what the request cannot.
	amend func(ctx context.Context, r *provider.Resource, current, actual ir.Value) (ir.Value, error)
}

func (o object) api() cloud.Service { return o.cloud.Service(cloud.Network) }

func (o object) path(below ...string) string {
	return cmp.Or(o.collection, "/"+strings.ReplaceAll(o.plural(), "_", "-")) + cloud.Path(below...)
}

func (o object) plural() string {
	if stem, ok := strings.CutSuffix(o.request.Key, "y"); ok {
		return stem + "ies"
	}
	return o.request.Key + "s"
}

func (o object) Show(ctx context.Context, id string) (ir.Value, error) {
	return o.api().Show(ctx, o.path(id), o.request.Key)
}

func (o object) Remove(ctx context.Context, id string) error {
	return cloud.Insist(ctx, longestWait, func() error { return o.api().Delete(ctx, o.path(id)) }, http.StatusConflict)
}

func (o object) post(ctx context.Context, m fields.Map) (ir.Value, error) {
	reply, err := o.api().Post(ctx, o.path(), m.In(o.request.Key))
	return reply.Get(o.request.Key), err
}

func (o object) put(ctx context.Context, id string, m fields.Map) (ir.Value, error) {
	reply, err := o.api().Put(ctx, o.path(id), m.In(o.request.Key))
	return reply.Get(o.request.Key), err
}

func (o object) Create(ctx context.Context, r *provider.Resource) error {
	m, err := lookup.Build(ctx, o.cloud, r, o.request.Create)
	if err != nil {
		return err
	}
	text, whole := mark.Described(description(r), r.Mark)
	if o.bare {
		defer o.cloud.Turn(o.path())() // so that none of the stack's is taken for another
		if err := mark.NoteNamesakes(ctx, r, o.lookalikes); err != nil {
			return err
		}
	} else {
		m["description"] = text
	}
	current, err := mark.Create(ctx, o, r, func() (ir.Value, error) { return o.post(ctx, m) })
	if err == nil && o.bare {
		err = r.Save(ctx)
	} else if err == nil && !whole {
		err = o.restoreDescription(ctx, r)
	}
	if err != nil {
		return err
	}
	return o.settle(ctx, r, current, provider.Change{Changed: fields.Compact(r.Properties).Keys()})
}

func (o object) Update(ctx context.Context, r *provider.Resource, c provider.Change) error {
	sent := &provider.Resource{Name: r.Name, Properties: r.Properties.With("value_specs", changedSpecs(r, c))}
	m, err := lookup.Build(ctx, o.cloud, sent, o.request.Update(c.Changed...))
	if err != nil {
		return err
	}
	if _, ok := m["description"]; ok {
		m["description"] = mark.Redescribed(description(r), r.Mark)
	}
	var current ir.Value
	if len(m) > 0 {
		current, err = o.put(ctx, r.ID, m)
	} else {
		current, err = mark.Current(ctx, o, r)
	}
	if err != nil {
		return err
	}
	return o.settle(ctx, r, current, c)
}

// changedSpecs leaves out the value_specs that stay, since Neutron refuses some
// fields in an update even with their present value.
func changedSpecs(r *provider.Resource, c provider.Change) ir.Value {
	changed := fields.Map{}
	for _, e := range specs(r).Entries() {
		differs := func(other ir.Value) bool {
			return !other.IsNull() && !ir.Equal(e.Value, other.Get("value_specs", e.Key))
		}
		if differs(c.Before) || differs(c.Unfinished) || differs(c.Observed) {
			changed[e.Key] = e.Value
		}
	}
	return changed.Value()
}

// settle does what the first request of a create or an update cannot, and waits
// until the object is built.
func (o object) settle(ctx context.Context, r *provider.Resource, current ir.Value, c provider.Change) (err error) {
	if tags := ir.List(r.Properties.Get("tags").Items()...); c.Has("tags") && !fields.Covers(current.Get("tags"), tags) {
		if _, err := o.api().Put(ctx, o.path(r.ID, "tags"), fields.Wrap("tags", tags)); err != nil {
			return provider.At(err, "tags")
		}
	}
	if err := o.schedule(ctx, r, c); err != nil {
		return err
	}
	if o.finish != nil {
		if err := o.finish(ctx, r, current, c); err != nil {
			return err
		}
	}
	if current.Get("status").Text() == "BUILD" {
		err = cloud.Poll(ctx, func() (bool, error) {
			current, err = mark.Current(ctx, o, r)
			return current.Get("status").Text() != "BUILD", err
		})
	}
	if fault := o.fault(current); fault != "" {
		return errors.New(fault)
	}
	r.Attributes = fields.Pick(current, o.stable...).Value()
	return err
}

// fault says why an object is not sound, or gives "".
func (o object) fault(current ir.Value) string {
	if status := current.Get("status").Text(); status == "ERROR" || status == "DEGRADED" {
		return fmt.Sprintf("%s %s has the status %s", o.request.Key, fields.ID(current), status)
	}
	return ""
}

func (o object) Read(ctx context.Context, r *provider.Resource) error {
	current, err := mark.Current(ctx, o, r)
	if err == nil {
		o.describe(r, current)
	}
	return err
}

func (o object) describe(r *provider.Resource, current ir.Value) {
	r.Attributes, r.Fault = fields.Pick(current, o.stable...).Value(), o.fault(current)
}

func (o object) Fetch(ctx context.Context, r *provider.Resource, attribute string) (ir.Value, error) {
	current, err := mark.Current(ctx, o, r)
	if attribute == "show" {
		return mark.Strip(current), err
	}
	return current.Get(attribute), err
}

func (o object) Delete(ctx context.Context, r *provider.Resource) error {
	return mark.Delete(ctx, o, r)
}

func (o object) RemoveDuplicates(ctx context.Context, r *provider.Resource) error {
	return mark.RemoveDuplicates(ctx, o, r)
}
