package property

import (
	"github.com/hotc-project/hotc/internal/schemas"
	"github.com/hotc-project/hotc/internal/types/accept"
	"github.com/hotc-project/hotc/ir"
)

// ForChecks returns a node's properties as the types' checks read them.
func ForChecks(p Field) accept.Field {
	return (&accept.Resource{Type: schemas.Base(p.Node.Type), Reference: ir.Reference(p.Node.Address), Properties: p.Value}).Field()
}

// FieldOf is the way back, for a field of that node.
func FieldOf(n *ir.Node, f accept.Field) Field {
	return Field{Value: f.Value, Node: n, Path: f.Path}
}
