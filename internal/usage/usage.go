// Package usage marks the errors for which the command exits with 2.
package usage

import "fmt"

// An Error is a mistake in what was asked for, and not in a file.
type Error struct{ error }

// Errorf returns an [Error].
func Errorf(format string, args ...any) error { return Error{fmt.Errorf(format, args...)} }
