package contract

import (
	"context"

	"github.com/hotc-project/hotc/ir"
)

// Names answers for the names in a project. Its methods are safe for concurrent use.
type Names interface {
	// ID returns the id of the one object that has a name or an id, or "" if there is
	// no such one. The kind is as a custom constraint has it, such as neutron.network.
	ID(ctx context.Context, kind, name string) (string, error)
	// Taken reports whether the object exists that a resource would make by name.
	Taken(ctx context.Context, typeName string, properties ir.Value) (bool, error)
	// Namesake says where else the project has a stack of this name, as in "in Heat", or gives "".
	// It fails if it cannot tell.
	Namesake(ctx context.Context, stack string) (string, error)
}
