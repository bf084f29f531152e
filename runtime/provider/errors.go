package provider

import (
	"errors"
	"fmt"
)

var (
	// ErrGone means that the cloud does not have the resource.
	ErrGone = errors.New("the resource no longer exists")
	// ErrGoing means that the cloud is deleting the resource, or has failed to half way.
	ErrGoing = errors.New("the resource is being deleted")
)

// An Error is a failure that the engine shows at a property's line. Any other
// error is shown at the resource's name. Either way the engine masks the
// resource's secrets in the text, which should hold the cloud's request id.
type Error struct {
	Path []string // keys and list indexes below properties
	Err  error
	Help string // what to do; may be empty
}

// Error returns the cause's text.
func (e *Error) Error() string { return e.Err.Error() }

// Unwrap returns the cause.
func (e *Error) Unwrap() error { return e.Err }

// At returns err as caused by the property at path, or nil if err is nil.
func At(err error, path ...string) error {
	if err == nil {
		return nil
	}
	return &Error{Path: path, Err: err}
}

// Invalid returns an error in a top-level property.
func Invalid(property, format string, args ...any) error {
	return At(fmt.Errorf(format, args...), property)
}
