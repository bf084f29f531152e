package provider

import (
	"context"

	"github.com/hotc-project/hotc/ir"
)

// An Observer reads objects back as properties. That is how drift is found, and how
// an import is compared with its template. Neither method changes the cloud.
//
// A resource that is not Created stands for an object that hotc did not make. Both
// methods then set its ID, Reference and Data as Create would have.
type Observer interface {
	// Observe is Read, and also sets r.Observed.
	Observe(ctx context.Context, r *Resource) error
	// ObserveAll does the same for all of a stack's resources of the type, with one listing.
	// It may pass some over or fail, since the engine then observes each of the others.
	ObserveAll(ctx context.Context, resources []*Resource) error
}

// An Observation is what the cloud has of a resource.
type Observation struct {
	// Properties are the resource's own, with the cloud's values in those of the Given ones
	// that differ. A value that is only spelt otherwise, or that cannot be read, stays as it is.
	Properties ir.Value
	// Project is the id of the project that owns the object, if its service says.
	Project string
	// Mark is the mark that is on the object, if there is one.
	Mark string
}
