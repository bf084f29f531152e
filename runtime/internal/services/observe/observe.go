// Package observe has what the providers share in reading objects back as properties.
package observe

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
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

// A See reads an object back into its resource.
type See func(context.Context, *provider.Resource, ir.Value) error

// One reads a resource's object, and has it seen.
func One(ctx context.Context, kind mark.Shower, r *provider.Resource, see See) error {
	object, err := mark.Current(ctx, kind, r)
	if err != nil {
		return err
	}
	return see(ctx, r, object)
}

// Several is Listed for a listing that may be long. For a single resource a read is cheaper, so it is passed over.
func Several(ctx context.Context, resources []*provider.Resource, list func() ([]ir.Value, error), see See) error {
	if len(resources) < 2 {
		return nil
	}
	found, err := list()
	if err != nil { // see may need more of the listing than its objects
		return err
	}
	return Listed(ctx, resources, found, see)
}

// ByParent is Several for each group of resources whose objects are below the same parent.
// One whose parent cannot be told is left for a read of it, which says what is wrong.
func ByParent(ctx context.Context, resources []*provider.Resource, parentOf func(*provider.Resource) (string, error),
	list func(parent string) ([]ir.Value, error), see See,
) (failed error) {
	siblings := map[string][]*provider.Resource{}
	for _, r := range resources {
		if parent, err := parentOf(r); err == nil {
			siblings[parent] = append(siblings[parent], r)
		}
	}
	for _, parent := range slices.Sorted(maps.Keys(siblings)) {
		failed = errors.Join(failed, Several(ctx, siblings[parent], func() ([]ir.Value, error) { return list(parent) }, see))
	}
	return failed
}

// Listed calls see for each resource whose object is in a listing. The object of a link is
// its first end. That one is gone or going is left for a read of it to say.
func Listed(ctx context.Context, resources []*provider.Resource, objects []ir.Value, see See) error {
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
		if err := see(ctx, r, object); err != nil && !errors.Is(err, provider.ErrGone) && !errors.Is(err, provider.ErrGoing) {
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
