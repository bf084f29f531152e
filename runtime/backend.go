// Package runtime says what it means to run a stack. A [Backend] previews,
// applies and destroys stacks. The packages sim, openstack and heat make
// backends, and backendtest checks that one of your own behaves as they do.
//
// A run reports [Event]s while it works and ends with a [Result]. What goes
// wrong in a template or in a resource is an [ir.Diagnostic] at the template's
// line, and the run's error is then [ErrFailed]. Any other error means that the
// run could not start, or could not keep its state. Nothing but an output holds
// a secret.
package runtime

import (
	"context"
	"slices"
	"time"

	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/ir/catalog"
)

// A Backend runs stacks. Its methods are safe for concurrent use. When a
// context ends, the run starts nothing new, saves its state and returns.
//
// A stack's name starts with a letter, and has at most 255 letters, digits, "_",
// "." and "-". While one run changes a stack, another gets a [*LockedError] or,
// on a backend that leaves the work to another engine, waits for it.
//
// The interface will never gain a method. Its structs may gain fields, so name
// the fields when you write one.
type Backend interface {
	// Support says which types, properties and transports the backend runs.
	Support() catalog.Backend
	// Preview says what Apply would do. It changes nothing and takes no lock.
	Preview(context.Context, ApplyRequest) (Result, error)
	// Apply creates the stack, or updates it to match the program. A failed
	// run is not rolled back: the next one converges from what exists. It does
	// not run the analyzer, so it meets a template's mistakes only on its way.
	Apply(context.Context, ApplyRequest) (Result, error)
	// Destroy deletes the stack. It needs no program. For a stack that does
	// not exist the error is [ErrNoStack].
	Destroy(context.Context, DestroyRequest) (Result, error)
	// Outputs gives the outputs of the last apply that completed, or [ErrNoStack].
	Outputs(context.Context, OutputsRequest) (OutputsResult, error)
	// Status describes one stack, or lists all of them. For a stack that does
	// not exist the error is [ErrNoStack].
	Status(context.Context, StatusRequest) (StatusResult, error)
	// Unlock takes a stack's lock from whoever holds it. That nobody does is no error.
	Unlock(context.Context, UnlockRequest) (UnlockResult, error)
}

// Controls are the settings that all runs share.
type Controls struct {
	// Timeout ends the run as a cancelled context does. Zero means none. The
	// time that Confirm takes does not count.
	Timeout time.Duration
	// Parallelism is the most resources that are worked on at once. Zero means
	// the backend's default.
	Parallelism int
	// Clear lists the hooks that the run may pass.
	Clear []Hook
	// AllowDataLoss lists the stores that the run may lose. An entry may be a
	// pattern as for [path.Match], and covers what is nested in it.
	AllowDataLoss []ir.Address
	// Progress receives the events, one call at a time. It may be nil.
	Progress func(Event)
	// Confirm, if set, is shown the preview while the lock is held and before
	// anything is touched. If it answers false the error is [ErrDeclined].
	Confirm func(preview Result) bool
	// ConfirmLoss, if set, is asked in place of Confirm when nothing bars the run
	// but the loss of these stores. Its yes allows that.
	ConfirmLoss func(preview Result, stores []ir.Address) bool
}

// AllowsLoss reports whether AllowDataLoss covers an address.
func (c Controls) AllowsLoss(address ir.Address) bool {
	return slices.ContainsFunc(c.AllowDataLoss, func(pattern ir.Address) bool { return pattern.Covers(address) })
}

// An ApplyRequest asks for a stack to match a program.
type ApplyRequest struct {
	Stack   string
	Program *ir.Program     // from the compiler, with a value or a default for every parameter
	Target  *catalog.Target // nil for the stock Heat
	// Forbid lists the kinds of change that fail the run, even where they are
	// only possible, before anything is touched. Replace and Delete each forbid an
	// update that erases, too.
	Forbid []Action
	// PlainState leaves a state that is not encrypted as it is, and lets a
	// stack begin to keep secrets in the cloud that way.
	PlainState bool
	// Moves, Imports and Replace each happen once: asked again, the next run has nothing to do.
	Moves   []Move
	Imports []Import
	Replace []ir.Address
	// FromHeat takes the stack of this name over from Heat, which then lets go of it.
	FromHeat bool
	// KeepDrift leaves all that was changed outside hotc as it is, and IgnoreDrift some of it.
	KeepDrift   bool
	IgnoreDrift IgnoreDrift
	// Reviewed, unless it is nil, is what a preview showed. A run that would do
	// something else fails before anything is touched.
	Reviewed *Review
	// Admit, if set, is asked about each node once its properties are computed, and
	// before anything is done to it. An error fails the run. It is called
	// concurrently. A backend that leaves the work to another engine calls it only before
	// the run, with the attributes of the resources that stay as they are.
	// The analyzer's Gate makes one that applies a project's policies.
	Admit func(*ir.Node) []ir.Diagnostic
	// Settle, if set, applies the project's rule settings and suppressions to what a run
	// finds under the name of one of the analyzer's rules.
	Settle func([]ir.Diagnostic) []ir.Diagnostic
	Controls
}

// A Move gives a resource, and all that is nested in it, a new address.
type Move struct {
	From, To ir.Address
	Span     ir.Span // nowhere for a flag
}

// An Import takes an object of the cloud in as the resource at an address.
type Import struct {
	Address ir.Address
	ID      string
	Span    ir.Span // nowhere for a flag
}

// IgnoredDrift names properties that others may change.
type IgnoredDrift struct {
	Address    ir.Address // may be a pattern, and covers what is nested in it
	Properties []string
	Span       ir.Span
}

// IgnoreDrift lists all the drift that is left alone.
type IgnoreDrift []IgnoredDrift

// Covers reports whether others may change a property of a resource.
func (all IgnoreDrift) Covers(address ir.Address, property string) bool {
	return slices.ContainsFunc(all, func(i IgnoredDrift) bool { return slices.Contains(i.Properties, property) && i.Address.Covers(address) })
}

// A DestroyRequest asks for a stack to be deleted.
type DestroyRequest struct {
	Stack string
	Controls
}

// A Result says what a run did, or what it would do. It is filled in as far as
// the run came, whatever the error.
type Result struct {
	// Site says where the stack is.
	Site Site
	// Changes has one entry for each resource, in the order of the addresses.
	// A nested stack or a group appears through its resources, and by its own
	// address only where those are not known yet.
	Changes []Change
	// OutputDiff says how the outputs will change, and NewStack that there is no such
	// stack yet. Only a preview has them.
	OutputDiff []Difference
	NewStack   bool
	// NextOutputs maps each output of OutputDiff to its whole new value, for the stacks that
	// take it. A value may have unknown parts, and secrets are marked as such.
	NextOutputs ir.Value
	// Quota says what a preview's new resources take. The driver fills it in, not a backend.
	Quota []QuotaUse
	// Outputs is a map after an apply that completed, and otherwise null.
	// Secrets are marked as such.
	Outputs ir.Value
	// Diagnostics holds the failures, and warnings such as a faulty output.
	// One about a resource that the program no longer has is at no place.
	Diagnostics []ir.Diagnostic
	// Hooks lists the hooks that stopped the run, or that would.
	Hooks []Hook
	// Left lists what exists after a run that did not complete.
	Left []Resource
	// PlainSecrets is set when the state holds secrets and is not encrypted.
	PlainSecrets bool
	// Encrypted is set when the run encrypts a state that was plain, or a new one.
	Encrypted bool
}

// A Site is where stacks run. What a backend does not have is empty.
type Site struct {
	Backend string `json:"backend"`
	Project string `json:"project,omitempty"` // its name, or else its id
	Region  string `json:"region,omitempty"`
}

// An OutputsRequest asks for a stack's outputs.
type OutputsRequest struct{ Stack string }

// An OutputsResult holds a stack's outputs.
type OutputsResult struct {
	Outputs ir.Value // a map, with secrets marked as such
	// Faults says, by name, why an output could not be computed and is null.
	Faults map[string]string
}

// An UnlockRequest asks for a stack's lock to be removed.
type UnlockRequest struct{ Stack string }

// An UnlockResult says whose lock was removed.
type UnlockResult struct {
	Holder *Holder // nil if the stack was not locked
}
