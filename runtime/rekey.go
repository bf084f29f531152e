package runtime

import "context"

// A Rekeyer is a [Backend] that keeps a state of its own, and can change the key that encrypts it.
type Rekeyer interface {
	// Rekey holds the stack's lock, and touches nothing but the state. Wherever it is cut
	// short, one of the two keys opens the state whole, and the same request finishes the work.
	// For a stack that does not exist the error is [ErrNoStack].
	Rekey(context.Context, RekeyRequest) (RekeyResult, error)
}

// A RekeyRequest asks for a stack's state to be kept under another key than the backend's.
// It sets exactly one of NewKey and PlainState.
type RekeyRequest struct {
	Stack  string
	NewKey string
	// PlainState asks for the state to be left unencrypted.
	PlainState bool
}

// A RekeyResult says what has become of the state.
type RekeyResult struct {
	Site Site
	// PlainSecrets is set when the state holds secrets and is not encrypted.
	PlainSecrets bool
}
