package provider

import (
	"context"

	"github.com/hotc-project/hotc/ir"
)

// A Resource is one physical resource, as a provider sees it. The provider has
// it to itself for the length of a call.
type Resource struct {
	// The engine sets these.

	Address ir.Address
	// Origin is the first address that it had. What is derived from that survives a move.
	Origin ir.Address
	Type   string
	// Mark is "hotc:" and 26 random letters and digits. It is saved before
	// Create is first called, and no other physical resource has it.
	Mark string
	// Name is the physical name as Heat forms it, for when the template gives none.
	Name string
	// StackName and StackID are those of the stack, nested or not, that holds it.
	StackName, StackID string
	// Properties is a map, translated, converted and with defaults filled in,
	// the stack's pinned transports among them. Names are not yet resolved to ids.
	Properties ir.Value
	// Given names the top-level properties that the template itself sets.
	Given []string
	// Metadata is the resource's metadata section, or null.
	Metadata ir.Value
	// Created is set once Create has succeeded.
	Created bool
	// External is set if it has an external_id, so that its properties say nothing of the object.
	External bool
	// Successor is set for PrepareForReplace, to the properties of what takes the resource's place.
	Successor ir.Value
	// Mask hides the secrets in a text. The engine does that to errors and warnings,
	// so a provider needs it only before it cuts a text short.
	Mask func(text string) string

	// The provider sets these.

	// ID is the cloud's id. A Create that goes on to wait should Save it first.
	ID string
	// Reference is what get_resource gives, where that is not the ID. With
	// neither, it gives the resource's name in its template.
	Reference ir.Value
	// Attributes is a map. The provider marks the secrets that it generates; the
	// engine marks text that repeats a secret property.
	Attributes ir.Value
	// Fault says why the object that Read found is not sound, as when a server is in ERROR.
	Fault string
	// Observed is set by an [Observer].
	Observed *Observation
	// Data is a map that is private to the provider.
	Data ir.Value
	// Uncertain means that a create with this mark may have reached the cloud
	// unseen. The engine sets it when it resumes. A provider sets it when it
	// sends a create again after a lost reply.
	Uncertain bool

	Host
}

// A Host is the engine, as the provider of one resource sees it.
type Host interface {
	// Save writes the provider's fields to the state, and returns when they
	// would survive a kill. In a call that only reads, it does nothing.
	Save(ctx context.Context) error
	// Wait runs wait, which blocks on someone else, such as "a signal from
	// db/server". The user is told, and meanwhile the resource does not count
	// against the limit on parallelism. With an empty whom nobody is told.
	Wait(ctx context.Context, whom string, wait func(context.Context) error) error
	// Warn shows a warning at the resource.
	Warn(message string)
}

// A Stack is the root stack of a run, with all that is nested in it.
type Stack interface {
	// Find returns a copy, for reading, of the resource that has this ID or
	// Reference. It finds one that was replaced, too, until that is deleted.
	Find(idOrReference string) (*Resource, bool)
	// All returns copies, for reading, of every resource.
	All() []*Resource
	// Edit calls edit on the resource that Find would give, and saves its Data.
	// Edits and the engine's own calls for that resource take turns. ctx is that
	// of the caller's own call. If there is no such resource the error is [ErrGone].
	Edit(ctx context.Context, idOrReference string, edit func(*Resource) error) error
}

// Remember sets a key of r.Data, and saves the resource.
func (r *Resource) Remember(ctx context.Context, key string, value ir.Value) error {
	r.Data = r.Data.With(key, value)
	return r.Save(ctx)
}

// NameOr returns the text of the property, or the physical name if it is empty.
func (r *Resource) NameOr(property string) string {
	if name := r.Properties.Get(property).Text(); name != "" {
		return name
	}
	return r.Name
}
