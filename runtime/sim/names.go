package sim

import (
	"context"

	"github.com/hotc-project/hotc/ir"
)

// names answers for a cloud that each stack has to itself, so no name is ever taken.
type names struct{ cloud *cloud }

// ID takes a name that is not of the stack's own making for something that the cloud already had.
func (n names) ID(_ context.Context, kind, name string) (string, error) {
	c := n.cloud.lock()
	defer c.unlock()
	if kind == "neutron.subnet" {
		return c.subnet(name, "").id, nil
	}
	if kind == "neutron.network" {
		return c.network(name), nil
	}
	return c.idOf(name), nil
}

func (names) Taken(context.Context, string, ir.Value) (bool, error) { return false, nil }

func (names) Namesake(context.Context, string) (string, error) { return "", nil }
