// Package provider is the contract between the engine and the code for one
// resource type.
//
// The engine decides what happens and when, and keeps the state. A [Provider]
// only talks to the cloud. A run can be killed between any two instructions, so
// each method must be safe to call again with the record as it was last saved.
// Calls for different resources are concurrent.
package provider

import (
	"context"
	"slices"

	"github.com/hotc-project/hotc/ir"
)

// A Provider manages the resources of one type. It may also be a [Planner], an
// [Observer] or a [Fetcher].
//
// The engine saves the resource before and after each call that changes it,
// even one that fails.
type Provider interface {
	// Create makes the resource, waits until it is ready, and sets its ID and
	// Attributes. Each call to the cloud that makes something carries r.Mark.
	// If r.Uncertain is set, Create first looks for r.ID or the mark, and
	// finishes what it finds.
	//
	// After an interruption the next run calls Create again with the same mark.
	// After any other error, or if the properties have changed since, it calls
	// Delete and then creates under a new mark.
	Create(ctx context.Context, r *Resource) error
	// Read sets Attributes and Fault from the object r.ID, or returns [ErrGone] or
	// [ErrGoing]. Every run reads each resource that no [Observer] has found, so it
	// should take one request. A resource with an external_id is never changed.
	Read(ctx context.Context, r *Resource) error
	// Update makes the resource match r.Properties in place, and sets
	// Attributes. It may change ID.
	Update(ctx context.Context, r *Resource, c Change) error
	// Delete removes the resource and waits until it is gone. That it is gone
	// already is no error. If r.Uncertain is set, r.ID may be empty, and Delete
	// removes everything that has the mark.
	Delete(ctx context.Context, r *Resource) error
}

// A Change is the difference between a resource as it was applied and as it is
// wanted.
type Change struct {
	Before ir.Value // the properties as they were applied
	// Observed holds them as the cloud has them, if it was asked and they differ.
	Observed ir.Value
	// Changed names the top-level properties that differ or may, and those that
	// an unfinished update touched.
	Changed []string
	// Replace names those of them that cannot change in place.
	Replace []string
	// Metadata is set when the resource's metadata section differs.
	Metadata bool
	// Unfinished holds the properties that an interrupted or failed update was
	// applying, or is null. The cloud may have any mix of them and Before.
	Unfinished ir.Value
	// Referent gives a [Planner] the properties of a resource that is still to be
	// made, by the unknown that stands for its id, or null.
	Referent func(reference ir.Value) ir.Value
}

// Has reports whether any of the properties changed.
func (c Change) Has(properties ...string) bool {
	return slices.ContainsFunc(properties, func(p string) bool { return slices.Contains(c.Changed, p) })
}

// A Planner has its own say in how a change is made.
//
// The catalog's flags and the type's traits have been applied, since these hold
// on every backend.
type Planner interface {
	// Plan returns c with Changed and Replace amended. It is asked even when
	// nothing differs. It makes no request, and in a preview r.Properties may
	// have unknowns.
	Plan(r *Resource, c Change) Change
}

// A Fetcher has attributes that cost a request, or that change as other
// resources are made. It leaves them out of Attributes.
type Fetcher interface {
	// Fetch returns an attribute that r.Attributes lacks, or null. For other
	// resources the engine remembers the answer until r is updated. For the
	// stack's outputs it asks each time. r is only for reading.
	Fetch(ctx context.Context, r *Resource, attribute string) (ir.Value, error)
}
