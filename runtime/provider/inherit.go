package provider

import (
	"context"

	"github.com/hotc-project/hotc/ir"
)

// An Inheritor needs what only Heat knows to go on with a resource that Heat has made.
type Inheritor interface {
	// Inherit sets the provider's fields as its own Create would have left them. r comes
	// with Heat's id, and with the properties that Heat applied. Inherit only reads, and a
	// Read or an Observe follows it. An error means that the resource cannot be taken over.
	Inherit(ctx context.Context, r *Resource, heat Legacy) error
}

// A Legacy gives an attribute of the resource as Heat has it, or null.
type Legacy func(attribute string) (ir.Value, error)
