// Package state holds what the engine knows of a stack, and keeps it in a store.
//
// The state is a tree of [Record]s. In the store it is a snapshot and a journal
// of numbered segments, each of which holds the records that one write changed.
// A segment counts only if it has the snapshot's generation, so writing a new
// snapshot retires the whole journal in one step.
package state

import (
	"time"

	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/ir/catalog"
	"github.com/hotc-project/hotc/runtime"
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

	// Condition is Incomplete from the intent of a call until its result.
	Condition runtime.Condition `json:"condition"`
	Reason    string            `json:"reason,omitzero"`
	Created   bool              `json:"created,omitzero"`
	Uncertain bool              `json:"uncertain,omitzero"` // the mark may be on more than ID
	Obsolete  bool              `json:"obsolete,omitzero"`  // another record has taken its address
	Prepared  bool              `json:"prepared,omitzero"`  // it may have given things up for its replacement
	Deleting  bool              `json:"deleting,omitzero"`
	Replaces  string            `json:"replaces,omitzero"` // the mark of what it replaced
	Paused    string            `json:"paused,omitzero"`   // a post-create or post-update hook not yet cleared
	Retired   bool              `json:"retired,omitzero"`  // a temporary server that has done its work
	Due       bool              `json:"due,omitzero"`      // it is to be made again, as a temporary server or a handle of one

	Properties     Value    `json:"properties,omitzero"`
	Given          []string `json:"given,omitzero"`
	Metadata       Value    `json:"metadata,omitzero"`
	Unfinished     Value    `json:"unfinished,omitzero"` // the properties that an update was applying
	Touched        []string `json:"touched,omitzero"`    // those that unfinished updates were changing
	External       bool     `json:"external,omitzero"`
	DeletionPolicy string   `json:"deletion_policy,omitzero"` // "" for Delete
	Temporary      bool     `json:"temporary,omitzero"`       // it only keeps a group in service during a rolling update
	Hooks          []string `json:"hooks,omitzero"`
	Requires       []string `json:"requires,omitzero"` // the marks of the siblings that must outlive it

	ID         string `json:"id,omitzero"`
	Reference  Value  `json:"reference,omitzero"`
	Attributes Value  `json:"attributes,omitzero"`
	Fetched    Value  `json:"fetched,omitzero"` // attributes that were asked for later
	Data       Value  `json:"data,omitzero"`
}

// Stack is the part of a record that only a stack has.
type Stack struct {
	Immutable Value    `json:"immutable,omitzero"` // the values of its immutable parameters
	Removed   []string `json:"removed,omitzero"`   // a group's removed members

	// Only the root has these.
	Outputs  Value             `json:"outputs,omitzero"`
	Faults   map[string]string `json:"faults,omitzero"`
	Defaults catalog.Defaults  `json:"defaults,omitzero"`
	Updated  time.Time         `json:"updated,omitzero"`
}

// HasSecret reports whether any value in the record is secret.
func (r *Record) HasSecret() bool {
	for _, v := range []Value{r.Properties, r.Metadata, r.Unfinished, r.Reference, r.Attributes, r.Fetched, r.Data} {
		if v.IsSecret() {
			return true
		}
	}
	return r.Stack != nil && (r.Stack.Outputs.IsSecret() || r.Stack.Immutable.IsSecret())
}
