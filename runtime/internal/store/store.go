// Package store keeps the bytes of stacks' state. It knows nothing of what they
// mean: the journal, the encryption and the lease are built on top of it.
package store

import "context"

// A Store holds a few named objects for each stack. Both kinds of name are made
// of letters, digits, "_", "." and "-", and start with a letter. Its methods
// are safe for concurrent use, and each should take one round trip.
//
// A run reads three objects, writes the lock, writes one object for each batch
// of results, renews the lock now and then, and deletes it. It never needs a
// listing, which may lag.
type Store interface {
	// Get returns the newest content, or an error that wraps [io/fs.ErrNotExist].
	// It creates nothing.
	Get(ctx context.Context, stack, name string) ([]byte, error)
	// Put replaces the object whole. When it returns the content is durable.
	Put(ctx context.Context, stack, name string, data []byte) error
	// Create is Put for an object that must not exist, or else the error wraps
	// [io/fs.ErrExist]. It is a run's first write, so it makes the container if
	// need be. Where it cannot be atomic, the lock is only advisory: the caller
	// reads the object back, and keeps checking.
	Create(ctx context.Context, stack, name string, data []byte) error
	// Delete removes the object. That there is none is no error.
	Delete(ctx context.Context, stack, name string) error
	// Stacks returns the names of the stacks that have objects, in any order.
	Stacks(ctx context.Context) ([]string, error)
	// Where says, for a message, where the object is.
	Where(stack, name string) string
}

// Snapshot is the name of the object that every stack has, and that is deleted
// only when the stack is destroyed.
const Snapshot = "state.json"
