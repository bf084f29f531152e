package runtime

import (
	"path"
	"slices"
	"strings"
	"time"

	"github.com/hotc-project/hotc/ir"
)

// An Action is what a run does to a resource.
type Action string

// The actions. Replace makes a new resource, moves the dependents to it, and
// deletes the old one.
const (
	Create  Action = "create"
	Update  Action = "update"
	Replace Action = "replace"
	Delete  Action = "delete"
	Keep    Action = "keep"
)

// Erase is no action of its own. In [ApplyRequest.Forbid] it stands for each change that erases, unless that loss is allowed.
const Erase Action = "erase"

// A Change is the action on one resource.
type Change struct {
	Address ir.Address `json:"address"`
	Type    string     `json:"type"`
	Action  Action     `json:"action"`
	// Because names the properties that cause the action. A cause that is no
	// property is in brackets: one word for another part of the resource, as in
	// "(type)", or else a clause, as in "(it was deleted outside hotc)". It is never nil.
	Because []string `json:"because"`
	// Possible is set in a preview when the action hangs on a value that is
	// not known yet, so that the run may do less.
	Possible bool `json:"possible,omitempty"`
	// Erases is set when a store or a server is deleted or replaced and not
	// retained, or when an update wipes one, as a rebuild does.
	Erases bool `json:"erases,omitempty"`
	// From is the old address of a resource that moves.
	From ir.Address `json:"from,omitempty"`
	// Imported is the id of the object that is taken in.
	Imported string `json:"imported,omitempty"`
	// Diff holds the old and the new values, or those that a new resource is given. A
	// resource that is kept has one if only a part that is no property changes, such as its deletion policy.
	Diff []Difference `json:"diff,omitempty"`
	// Causes follows the properties that ask for a replacement back to what was edited.
	Causes []Cause `json:"-"`
	// Retained is set when what is deleted or replaced stays in the cloud: by its
	// deletion_policy or its external_id, or since another resource stands for it.
	Retained bool `json:"retained,omitempty"`
	// External is set when a resource has an external_id, so that a create only reads it.
	External bool `json:"external,omitempty"`
	// DeleteAction is set when what is deleted or replaced is a deployment that
	// first runs a DELETE action on its server.
	DeleteAction bool `json:"delete_action,omitempty"`
	// Temporary is set for a server that is deleted when the apply ends.
	Temporary bool `json:"temporary,omitempty"`
}

// BecauseUnfinished is the cause of a Create for which the cloud may have an object already.
const BecauseUnfinished = "(its create did not finish)"

// Why gives the causes in words, as in "because of size, its metadata", or "" if there are none.
func (c Change) Why() string {
	var things, clauses []string
	for _, cause := range c.Because {
		switch text := strings.Trim(cause, "()"); {
		case text == cause:
			things = append(things, cause)
		case strings.Contains(text, " "):
			clauses = append(clauses, "because "+text)
		default:
			things = append(things, "its "+text)
		}
	}
	if len(things) > 0 {
		clauses = slices.Insert(clauses, 0, "because of "+strings.Join(things, ", "))
	}
	return strings.Join(clauses, ", and ")
}

// A Phase is how far an action has come.
type Phase string

// The phases. Each Started is followed by Done or Failed, and Waiting may come
// between them.
const (
	Started Phase = "started"
	Waiting Phase = "waiting"
	Done    Phase = "done"
	Failed  Phase = "failed"
)

// An Event is a step in the action on one resource. A resource that is simply kept
// has none. A replacement has those of Replace, and later those of Delete.
type Event struct {
	Time    time.Time
	Address ir.Address
	Type    string
	Action  Action
	Phase   Phase
	Elapsed time.Duration // since Started
	// Retained is set for a Delete that only lets go of the resource, and External
	// for a Create that only reads it.
	Retained, External bool
	// Imported is the id of a resource that Heat is letting go of. Its Action is then Keep.
	Imported string
	// Message says for whom the resource is Waiting, as in "a signal from
	// db/server", or why it Failed.
	Message string
	// Details is set on a further Waiting event when a wait is long. Its lines say
	// what is known of the cause, such as the end of the server's console log.
	Details string
}

// A Hook is a point at which a run stops until it is cleared, as set under
// resources in a resource_registry.
type Hook struct {
	Address ir.Address `json:"address"`
	Name    string     `json:"name"` // such as pre-delete
}

// Clears reports whether h, as an entry of [Controls.Clear], lets a run pass
// the hook. Its address may be a pattern as for [path.Match]. An empty address
// or name stands for any.
func (h Hook) Clears(hook Hook) bool {
	matched, _ := path.Match(string(h.Address), string(hook.Address)) // a bad pattern is a plain name
	return (matched || h.Address == "" || h.Address == hook.Address) && (h.Name == "" || h.Name == hook.Name)
}
