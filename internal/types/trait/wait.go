package trait

import (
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
	// It waits if Own and Theirs give an equal value, for its own properties and for those of the other.
	Own, Theirs func(properties ir.Value) []ir.Value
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

// Alone returns the value as the only one, for a [Wait].
func (f Field) Alone(properties ir.Value) []ir.Value { return []ir.Value{f.In(properties)} }

// IsSet reports whether a value is not empty, or is not known.
func IsSet(v ir.Value) bool { return v.IsHole() || v.Truthy() }
