package runtime

import (
	"errors"
	"fmt"
	"time"
)

// The errors that a caller may want to tell apart, with [errors.Is].
var (
	// ErrFailed means that the result's Diagnostics hold at least one error,
	// which says why. A hook, a timeout and an interruption count as failures.
	ErrFailed = errors.New("the run did not complete")
	// ErrDeclined means that [Controls.Confirm] answered false.
	ErrDeclined = errors.New("declined: nothing was changed")
	// ErrNoStack means that there is no stack of that name.
	ErrNoStack = errors.New("no such stack")
)

// A LockedError says that another run has the stack.
type LockedError struct {
	Stack  string
	Holder Holder
}

// Error says who holds the lock and what to do.
func (e *LockedError) Error() string {
	return fmt.Sprintf("stack %q is locked by %s; wait for that run to end, or if it is dead, wait until %s or run `hotc unlock --stack %s`",
		e.Stack, e.Holder, e.Holder.Expires.UTC().Format(time.RFC3339), e.Stack)
}

// String describes the holder for a message.
func (h Holder) String() string {
	return fmt.Sprintf("%s@%s (process %d, %s since %s)", h.User, h.Host, h.PID, h.Operation, h.Since.UTC().Format(time.RFC3339))
}
