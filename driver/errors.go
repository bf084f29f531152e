package driver

import (
	"fmt"

	"github.com/hotc-project/hotc/compiler/project"
	"github.com/hotc-project/hotc/ir"
)

// A UsageError is a mistake in what was asked for, and not in a file.
type UsageError struct{ error }

// Usagef returns a [UsageError].
func Usagef(format string, args ...any) error { return UsageError{fmt.Errorf(format, args...)} }

// A LoginError says why a backend could not be opened.
type LoginError struct{ error }

// Unwrap returns the cause.
func (e LoginError) Unwrap() error { return e.error }

// A SetupError holds the mistakes in hotc.yaml and its target, where a step cannot do without these.
type SetupError struct{ Diagnostics []ir.Diagnostic }

func (SetupError) Error() string { return project.ConfigName + " or the target has errors" }

// CheckSetup returns a [SetupError], or nil.
func CheckSetup(p *project.Project) error {
	if _, findings := p.Setup(); ir.HasErrors(findings) {
		return SetupError{findings}
	}
	return nil
}

// A SkippedError says why a stack was left out of a run of several.
type SkippedError struct{ WaitsFor string }

func (e SkippedError) Error() string {
	return fmt.Sprintf("it was left as it is, since the work on %q did not complete", e.WaitsFor)
}
