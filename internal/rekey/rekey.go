// Package rekey is what hotc state rekey asks of a backend.
package rekey

import (
	"context"

	"github.com/hotc-project/hotc/runtime"
)

// A Backend keeps a state of its own, and can change the key that encrypts it.
type Backend interface {
	// Rekey holds the stack's lock, and touches nothing but the state. Wherever it is cut
	// short, one of the two keys opens the state whole, and the same request finishes the work.
	// For a stack that does not exist the error is [runtime.ErrNoStack].
	Rekey(context.Context, Request) (Result, error)
}

// A Request asks for a stack's state to be kept under another key than the backend's.
// It sets exactly one of NewKey and PlainState.
type Request struct {
	Stack  string
	NewKey string
	// PlainState asks for the state to be left unencrypted.
	PlainState bool
}

// A Result says what has become of the state.
type Result struct {
	Site runtime.Site
	// PlainSecrets is set when the state holds secrets and is not encrypted.
	PlainSecrets bool
}
