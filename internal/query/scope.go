package query

import (
	"cmp"
	"sync"

	"github.com/hotc-project/hotc/ir"
)

// A Scope is the resources that an expression can look through. It is safe for
// concurrent use.
type Scope struct {
	// resources also says whether they are all there will be, and no more.
	resources func() ([]*part, bool)

	// The queries that scan take turns with one reading, to which the values in its memo belong.
	mu      sync.Mutex
	reading reading
}

// NewScope returns the resources of a stack and of those nested in it. While it
// is open which of them exist, the list is unknown. It is read on first use.
func NewScope(stack *ir.Stack) *Scope {
	return &Scope{resources: sync.OnceValues(func() (resources []*part, settled bool) {
		for n := range (&ir.Graph{Root: stack}).Nodes() {
			isOpaque := n.Type == "" && n.Child == nil
			if n.Exists == ir.Maybe || isOpaque {
				return nil, false
			}
			resources = append(resources, &part{value: describe(n), typ: resourceType(n.Schema)})
		}
		return resources, true
	})}
}

// describe returns a node as the value of resource.
func describe(n *ir.Node) ir.Value {
	properties, metadata := n.Properties, n.Metadata
	if n.Provider != nil && n.Child != nil {
		properties = n.Child.Parameters // only these have the template's defaults
	}
	if !n.ExternalID.IsNull() {
		properties = ir.Unknown(ir.MapType.Plain()) // Heat ignores those that are written
	}
	return ir.Map(
		ir.Entry{Key: "address", Value: ir.String(string(n.Address))},
		ir.Entry{Key: "kind", Value: ir.String(cmp.Or(n.Type, n.Resource.Type))},
		ir.Entry{Key: "metadata", Value: metadata},
		ir.Entry{Key: "name", Value: ir.String(n.Resource.Name)},
		ir.Entry{Key: "properties", Value: properties})
}
