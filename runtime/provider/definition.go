package provider

import (
	"context"

	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/ir/catalog"
)

// A Definition is a resource type that hotc lacks, such as one of a single cloud.
// Its resources get the state, the locks, the guards and the recovery of any other.
type Definition struct {
	Name string // as templates write it, such as Acme::Queue
	// Schema says which properties it takes, and which of them can change in place.
	Schema catalog.TypeSchema
	// New makes its provider for one run on openstack. It must make no request. If it is nil, openstack does not run the type.
	New func(Cloud, Stack) Provider
	// Simulate makes its provider for one run on sim. If it is nil, sim makes up the id and the attributes.
	Simulate func(Stack) Provider
}

// Schemas returns the schemas by name, as a target takes them.
func Schemas(definitions []Definition) map[string]*catalog.TypeSchema {
	schemas := map[string]*catalog.TypeSchema{}
	for _, d := range definitions {
		schemas[d.Name] = &d.Schema
	}
	return schemas
}

// A Cloud gives a service by its type in the catalog, such as network. If the
// catalog lacks it, its calls fail.
type Cloud func(serviceType string) Service

// A Service is a JSON API, with the run's login, retries and paging. Paths are
// relative to its endpoint, and start with a slash.
type Service interface {
	Get(ctx context.Context, path string) (ir.Value, error)
	// Post is not sent again if its outcome is unknown. Put may be.
	Post(ctx context.Context, path string, body ir.Value) (ir.Value, error)
	Put(ctx context.Context, path string, body ir.Value) (ir.Value, error)
	// Delete takes it as no error that the object is gone.
	Delete(ctx context.Context, path string) error
	// Show returns the object under a key of a document, or null if the service says that there is none.
	Show(ctx context.Context, path, key string) (ir.Value, error)
	// List returns the list under a key, from all its pages. The filter is pairs of names and values.
	List(ctx context.Context, path, key string, filter ...string) ([]ir.Value, error)
}
