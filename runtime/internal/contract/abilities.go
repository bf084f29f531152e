package contract

import (
	"context"

	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime/provider"
)

// An Advisor knows of an update's side effects, which hang on the cloud.
type Advisor interface {
	// Advise returns warnings for the preview, such as that a volume will be
	// detached. An [*provider.Error] refuses an update that the cloud cannot make. It only
	// reads, and r.Properties may have unknowns.
	Advise(ctx context.Context, r *provider.Resource, c provider.Change) ([]string, error)
}

// A Preparer gives up what its replacement needs, as a server does its ports. It
// is asked only if the type's Handover trait says that this is needed.
type Preparer interface {
	// PrepareForReplace is called on the old resource, perhaps more than once, and
	// perhaps when that is gone. Read must still find it afterwards. If the template
	// goes back to it, Update must undo this: its change then has the Handover's
	// property, and Unfinished is set.
	PrepareForReplace(ctx context.Context, old *provider.Resource) error
}

// A DeleteActor has an action to run on a server before either is deleted, as a
// deployment may. Its Delete runs the action too, if that is still to do.
type DeleteActor interface {
	// ActionServer returns the server's id, or "" if there is no such action left. It makes no request.
	ActionServer(r *provider.Resource) string
	// RunDeleteAction runs it ahead of Delete, when the server is about to be cut off.
	RunDeleteAction(ctx context.Context, r *provider.Resource) error
	// HasActed reports whether the action has begun, after which the resource is no longer whole.
	HasActed(r *provider.Resource) bool
}

// A Deduplicator cleans up after a create that may have been sent twice.
type Deduplicator interface {
	// RemoveDuplicates deletes all that has the mark and is not r itself. It is
	// called near the end of a run, for a resource that is Uncertain.
	RemoveDuplicates(ctx context.Context, r *provider.Resource) error
}

// A Snapshotter supports deletion_policy: Snapshot.
type Snapshotter interface {
	// Snapshot is called before each try to delete. It goes on with a snapshot that
	// was cut short, but never takes one that an earlier call completed for its own.
	Snapshot(ctx context.Context, r *provider.Resource) error
}

// An Inheritor needs what only Heat knows to go on with a resource that Heat has made.
type Inheritor interface {
	// Inherit sets the provider's fields as its own Create would have left them. r comes
	// with Heat's id, and with the properties that Heat applied. Inherit only reads, and a
	// Read or an Observe follows it. An error means that the resource cannot be taken over.
	Inherit(ctx context.Context, r *provider.Resource, heat Legacy) error
}

// A Legacy gives an attribute of the resource as Heat has it, or null.
type Legacy func(attribute string) (ir.Value, error)
