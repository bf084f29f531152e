package runtime

import (
	"time"

	"github.com/hotc-project/hotc/ir"
)

// A StatusRequest asks about stacks.
type StatusRequest struct {
	Stack string // "" lists every stack, without resources
	Check bool   // compare each resource with the cloud
	// FromHeat asks for the Parameters of a stack that is still to be taken over, as with [ApplyRequest.FromHeat].
	FromHeat bool
	// IgnoreDrift is what a check passes over.
	IgnoreDrift IgnoreDrift
}

// A StatusResult describes stacks, in the order of their names.
type StatusResult struct {
	Stacks []Stack `json:"stacks"`
}

// A Condition says how the last work on a stack or a resource ended.
type Condition string

// The conditions.
const (
	Complete   Condition = "complete"
	Incomplete Condition = "incomplete" // under way, interrupted, or stopped at a hook
	Broken     Condition = "failed"
	Obsolete   Condition = "obsolete" // a resource that was replaced and is still to be deleted
	Unknown    Condition = "unknown"  // a stack whose state cannot be read
)

// A Stack describes a stack that exists.
type Stack struct {
	Name      string     `json:"name"`
	ID        string     `json:"id"`
	Condition Condition  `json:"condition"`
	Reason    string     `json:"reason,omitempty"` // why it is not complete
	Updated   time.Time  `json:"updated,omitzero"`
	Holder    *Holder    `json:"holder,omitempty"` // of the lock
	Resources []Resource `json:"resources,omitempty"`
	// Parameters maps the parameters that the last apply took from flags to their
	// values. For a stack that hotc did not make, it has all that the stack holds.
	// A value that the backend does not show is unknown. It is null in a list of stacks,
	// and for a state of format 1, which does not record them.
	Parameters ir.Value `json:"-"`
}

// A Resource describes a resource that exists, or that may.
type Resource struct {
	Address   ir.Address `json:"address"`
	Type      string     `json:"type"`
	ID        string     `json:"id,omitempty"` // masked where it is a secret
	Condition Condition  `json:"condition"`
	Reason    string     `json:"reason,omitempty"` // why it is not complete
	// Gone, Faulty and Drift are set by a check: the cloud no longer has the resource,
	// it is in error there, or these properties are not as they were applied.
	Gone   bool     `json:"gone,omitempty"`
	Faulty bool     `json:"faulty,omitempty"`
	Drift  []string `json:"drift,omitempty"`
	// Diff has the values of that drift: the cloud's as Before, and the applied ones as After.
	Diff []Difference `json:"diff,omitempty"`
}

// A Holder is the run that has a stack's lock.
type Holder struct {
	User      string    `json:"user"`
	Host      string    `json:"host"`
	PID       int       `json:"pid"`
	Operation string    `json:"operation"` // apply, destroy or rekey
	Since     time.Time `json:"since"`
	Expires   time.Time `json:"expires"` // unless the holder renews it
}
