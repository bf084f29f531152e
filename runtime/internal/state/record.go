// Package state holds what the engine knows of a stack, and keeps it in a store.
//
// The state is a tree of [Record]s. In the store it is a snapshot and a journal
// of numbered segments, each of which holds the records that one write changed.
// A segment counts only if it has the snapshot's generation, so writing a new
// snapshot retires the whole journal in one step.
package state

import (
	"cmp"
	"slices"
	"time"

	"github.com/hotc-project/hotc/internal/fields"
	"github.com/hotc-project/hotc/internal/types"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/ir/catalog"
)

// Root is the mark of the root stack's record.
const Root = "root"

// A Record is one physical resource, or one stack. Once it is in a State it is
// never changed: a changed copy takes its place.
type Record struct {
	Mark    string     `json:"mark"`
	Parent  string     `json:"parent,omitzero"` // the mark of its stack
	Address ir.Address `json:"address,omitzero"`
	Type    string     `json:"type,omitzero"` // "" for a template's stack
	Name    string     `json:"name,omitzero"` // the physical name
	Stack   *Stack     `json:"stack,omitzero"`
	Origin  ir.Address `json:"origin,omitzero"` // its first address, once it has moved

	Life       Life   `json:"life"`
	Failure    string `json:"failure,omitzero"`     // why the last call failed
	ReplacedBy string `json:"replaced_by,omitzero"` // the mark that took its address
	Released   bool   `json:"released,omitzero"`    // a run that passed the guards has set it aside, to be deleted
	Paused     string `json:"paused,omitzero"`      // a post-create or post-update hook not yet cleared
	Due        string `json:"renew,omitzero"`       // why it is to be made again

	Properties     Value    `json:"properties,omitzero"`
	Given          []string `json:"given,omitzero"`
	Metadata       Value    `json:"metadata,omitzero"`
	Unfinished     Value    `json:"unfinished,omitzero"` // the properties that an update was applying
	Touched        []string `json:"touched,omitzero"`    // those that the cloud may not have as they were applied
	Undoing        []string `json:"undoing,omitzero"`    // those whose drift an update was undoing
	External       bool     `json:"external,omitzero"`
	DeletionPolicy string   `json:"deletion_policy,omitzero"` // "" for Delete
	Spare          bool     `json:"spare,omitzero"`           // it only keeps a group in service during a rolling update
	Hooks          []string `json:"hooks,omitzero"`
	Requires       []string `json:"requires,omitzero"`    // the marks of the siblings that must outlive it, or barriers that they are behind
	Behind         []string `json:"behind,omitzero"`      // the names of the barriers at which others wait for it
	Arrangement    Value    `json:"arrangement,omitzero"` // its depends_on and its update_policy
	User           string   `json:"user,omitzero"`        // its owner, if it is a user's and not the project's

	ID         string `json:"id,omitzero"`
	Imported   string `json:"imported,omitzero"`  // the id as an import gave it
	Uncertain  bool   `json:"uncertain,omitzero"` // the mark may be on more than ID
	Reference  Value  `json:"reference,omitzero"`
	Attributes Value  `json:"attributes,omitzero"`
	Fetched    Value  `json:"fetched,omitzero"` // attributes that were asked for later
	Data       Value  `json:"data,omitzero"`
}

// TemporaryRenewal is why a temporary server and its handles are due.
const TemporaryRenewal = "(a temporary server runs again when its stack changes)"

// The deletion policies other than Delete.
const (
	Retain   = "Retain"
	Snapshot = "Snapshot"
)

// Stack is the part of a record that only a stack has.
type Stack struct {
	Immutable Value    `json:"immutable,omitzero"` // the values of its immutable parameters
	Removed   []string `json:"removed,omitzero"`   // a group's removed members
	// Order has a scaling group's members, oldest first, where they are not just numbered.
	Order []string `json:"order,omitzero"`

	// Only the root has these.
	Outputs Value             `json:"outputs,omitzero"`
	Faults  map[string]string `json:"faults,omitzero"`
	// OutputTexts has a digest of what each output is written as.
	OutputTexts map[string]string `json:"output_texts,omitzero"`
	// Arranged is set once all records have their arrangements, which those of format 1 lack.
	Arranged bool             `json:"arranged,omitzero"`
	Defaults catalog.Defaults `json:"defaults,omitzero"`
	Updated  time.Time        `json:"updated,omitzero"`
	Stopped  string           `json:"stopped,omitzero"` // why the last run ended early, if that was no failure
	Flags    Value            `json:"flags,omitzero"`   // the parameters that the last apply took from flags
	Roles    []string         `json:"roles,omitzero"`   // those of the last login that applied it
	// Heat is set until Heat has let go of a stack that is taken over. It has Heat's ids, by mark.
	Heat map[string]string `json:"heat,omitzero"`
	Done Done              `json:"done,omitzero"`
}

// MakeStack makes it the record of a nested stack, which has its name and its ID.
func (r *Record) MakeStack() {
	r.Stack = &Stack{}
	if r.Type != "" { // only a template's stack is known by its ARN
		r.Reference = Of(ir.String(r.ID))
	}
	if types.Of(r.Type).Heat.Template != "" {
		r.Attributes = Of(fields.Map{"id": ir.String(r.ID), "stack_name": ir.String(r.Name)}.In(types.Show))
	}
}

// Superseded reports whether another record has taken the address.
func (r *Record) Superseded() bool { return r.ReplacedBy != "" }

// Move gives the record another address.
func (r *Record) Move(parent string, address ir.Address) {
	if address != r.Address {
		r.Origin = r.FirstAddress()
	}
	r.Parent, r.Address = parent, address
}

// FirstAddress returns the address at which the record was made. What is derived from that survives a move.
func (r *Record) FirstAddress() ir.Address { return cmp.Or(r.Origin, r.Address) }

// NeverMade reports whether the cloud has refused to make the resource, so that there is nothing of it.
func (r *Record) NeverMade() bool { return r.Life == CreateFailed && r.ID == "" && !r.Uncertain }

// Touch notes that the cloud may no longer have these properties as they were applied.
func (r *Record) Touch(properties ...string) {
	r.Touched = slices.Compact(slices.Sorted(slices.Values(slices.Concat(r.Touched, properties))))
	if r.Unfinished.IsNull() {
		r.Unfinished = r.Properties
	}
}

// HasSecret reports whether any value in the record is secret.
func (r *Record) HasSecret() bool {
	for _, v := range []Value{r.Properties, r.Metadata, r.Unfinished, r.Reference, r.Attributes, r.Fetched, r.Data, r.Arrangement} {
		if v.IsSecret() {
			return true
		}
	}
	return r.Stack != nil && (r.Stack.Outputs.IsSecret() || r.Stack.Immutable.IsSecret() || r.Stack.Flags.IsSecret())
}
