// Package observe has what the providers share in reading objects back as properties.
package observe

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"github.com/hotc-project/hotc/internal/fields"
	"github.com/hotc-project/hotc/internal/types/trait"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime/internal/cloud"
	"github.com/hotc-project/hotc/runtime/internal/lookup"
	"github.com/hotc-project/hotc/runtime/internal/services/mark"
	"github.com/hotc-project/hotc/runtime/provider"
)

// Few is how many ids a filter may name, which keeps a URL near 2 KB. Proxies refuse from 4 KB on.
const Few = 40

// Properties reads an object back. A name that tells no single object has no id, and is no error.
func Properties(ctx context.Context, c *cloud.Cloud, r *provider.Resource, request *trait.Request, object ir.Value) (_ ir.Value, err error) {
	in := trait.Input{Properties: r.Properties, Given: r.Given, ID: func(kind string, name ir.Value, _ ...string) ir.Value {
		var id string
		if err == nil {
			id, err = lookup.Find(ctx, c, lookup.Kind(kind), name.PythonText())
		}
		if id == "" {
			return ir.Null()
		}
		return ir.String(id)
	}}
	actual := request.Read(in, mark.Strip(object))
	return actual, err
}

// Object sets r.Observed from the resource's own object, and the properties that were read from it.
func Object(r *provider.Resource, object, properties ir.Value) {
	r.Observed = &provider.Observation{Properties: properties, Mark: mark.Of(object)}
	for _, key := range []string{"project_id", "tenant_id", "os-vol-tenant-attr:tenant_id", "owner"} {
		r.Observed.Project = cmp.Or(r.Observed.Project, object.Get(key).Text())
	}
}

// Request is Object for a type whose request reads all that there is to read.
func Request(ctx context.Context, c *cloud.Cloud, r *provider.Resource, request *trait.Request, object ir.Value) error {
	properties, err := Properties(ctx, c, r, request, object)
	if err == nil {
		Object(r, object, properties)
	}
	return err
}

// Listed calls see for each resource whose object is in a listing. The object of a link is
// its first end. That one is gone or going is left for a read of it to say.
func Listed(resources []*provider.Resource, objects []ir.Value, see func(*provider.Resource, ir.Value) error) error {
	byID := make(map[string]ir.Value, len(objects))
	for _, object := range objects {
		byID[fields.ID(object)] = object
	}
	for _, r := range resources {
		object, found := byID[r.ID]
		if !found {
			object, found = byID[End(r.ID)]
		}
		if !found {
			continue
		}
		if err := see(r, object); err != nil && !errors.Is(err, provider.ErrGone) && !errors.Is(err, provider.ErrGoing) {
			return err
		}
	}
	return nil
}

// End returns the first of the ends that a link's id is made of.
func End(id string) string {
	first, _, _ := strings.Cut(id, ":")
	return first
}

// Link gives a link that hotc did not make the id that its properties ask for. It may come
// with that id, with its first end, or with the number that Heat has for it. Any other names nothing.
func Link(r *provider.Resource, id string) error {
	if r.ID != id && r.ID != End(id) && strings.Trim(r.ID, "0123456789") != "" {
		return provider.ErrGone
	}
	r.ID = id
	return nil
}

// Unchanged sets r.Observed, unless there is an error, for a resource that has nothing to read back.
func Unchanged(r *provider.Resource, err error) error {
	if err == nil {
		r.Observed = &provider.Observation{Properties: r.Properties}
	}
	return err
}
