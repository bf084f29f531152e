// Package takeover is the contract by which the engine takes a stack over from Heat.
//
// The engine reads the stack as records, has its providers fill those in, and plans
// as if they were its own. An apply saves them, and only then has Heat let go. Until
// Heat has, the root's record says so, and every apply or destroy starts by finishing that.
package takeover

import (
	"context"

	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/ir/catalog"
	"github.com/hotc-project/hotc/runtime"
	"github.com/hotc-project/hotc/runtime/internal/secret"
	"github.com/hotc-project/hotc/runtime/internal/state"
)

// Rule is the name of the findings that bar a takeover.
const Rule = "from-heat"

// A Source is the cloud's Heat. For a stack that it does not have, the error is [runtime.ErrNoStack].
type Source interface {
	// Parameters returns the values that a stack was given. A hidden one is unknown.
	Parameters(ctx context.Context, stack string) (ir.Value, error)
	// Read describes a stack, and changes nothing.
	Read(context.Context, Request) (*Stack, error)
	// LetGo has Heat forget the stack of these records, and leave its objects in the cloud.
	// It may be cut short anywhere, and called again. It calls commit before it changes anything.
	LetGo(ctx context.Context, have *state.State, virtual Virtual, commit func() error) error
	// Holdings says, by the records' marks, which of their objects a stack of Heat's has.
	Holdings(context.Context, []*state.Record) (map[string]Holding, error)
}

// Virtual reports whether the resources of a type exist only in the records of whoever runs them.
type Virtual func(typeName string) bool

// A Request asks for a stack as the engine would have it.
type Request struct {
	runtime.ApplyRequest

	Support  catalog.Backend
	Defaults catalog.Defaults // those that a new stack would get
	Virtual  Virtual
}

// A Stack is what Heat has of a stack.
type Stack struct {
	// Faults say why it cannot be taken over.
	Faults []ir.Diagnostic
	// Records is nil if it cannot even be described. It has a stack before what is in that.
	// The marks are still to be chosen: these only tie the records together. A name may be empty.
	Records []*state.Record
	// Graph is the program's, for the places of findings.
	Graph *ir.Graph
	// Secrets are those that the stack is known to hold.
	Secrets secret.Set
	// Concealed has the records' properties and metadata by address, with all that may be a secret marked.
	Concealed map[ir.Address][2]ir.Value
	// Attribute reads one as Heat has it, or null. It is safe for concurrent use.
	Attribute func(ctx context.Context, at ir.Address, name string) (ir.Value, error)
}

// A Holding is the resource of Heat's that stands for an object.
type Holding struct {
	Stack    string
	Address  ir.Address
	Retained bool
}
