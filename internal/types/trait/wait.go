package trait

import (
	"slices"

	"github.com/hotc-project/hotc/ir"
)

// A Wait makes a resource wait for those of another type in its stack.
//
// Heat compares property values before anything exists (add_dependencies in its
// Neutron, Nova and EC2 resources). At that time get_resource of any Neutron
// resource is empty, so all such references within a stack compare equal: a port
// on one new network waits for the subnets of every new network. The edges are
// reproduced as they are, because they order real stacks and can close a cycle.
type Wait struct {
	For string
	Why string
	// If compares the properties of the two resources.
	If func(own, other ir.Value) bool
	// ByPort is set if the properties of the resource's ports are compared in place of its own.
	ByPort bool
}

// A Field lists the names of one property, the newest first.
type Field []string

// In returns the value under the first name that has one.
func (f Field) In(properties ir.Value) ir.Value {
	for _, name := range f {
		if v := properties.Get(name); IsSet(v) {
			return v
		}
	}
	return ir.Null()
}

// Is returns the test that f in a resource is the same as a field of another.
func (f Field) Is(theirs Field) func(own, other ir.Value) bool {
	return func(own, other ir.Value) bool { return Same(f.In(own), theirs.In(other)) }
}

// IsSet reports whether a value is not empty, or is not known.
func IsSet(v ir.Value) bool { return v.IsHole() || v.Truthy() }

// Same is ir.Equal, but also holds for two reads of one unknown, such as a parameter with no value.
func Same(a, b ir.Value) bool {
	if a.Kind() == ir.UnknownKind && b.Kind() == ir.UnknownKind {
		return a.Origin().IsValid() && a.Origin() == b.Origin() && slices.Equal(a.Sources(), b.Sources())
	}
	return ir.Equal(a, b)
}
