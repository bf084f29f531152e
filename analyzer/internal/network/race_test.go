package network

import (
	"testing"

	"github.com/hotc-project/hotc/ir"
)

func TestAnOrderKnowsWhereItGaveUp(t *testing.T) {
	stack := &ir.Stack{}
	subnet := &ir.Node{Stack: stack, Address: "subnet"}
	port := &ir.Node{Stack: stack, Address: "port", Edges: []ir.Edge{{To: subnet}}}
	o := newOrder(&ir.Graph{Root: stack})
	if !o.settled(port, subnet) || o.stoppedAt != nil {
		t.Errorf("with steps left it stopped at %v", o.stoppedAt)
	}
	if o.steps = 0; !o.settled(subnet, port) || o.stoppedAt != subnet {
		t.Errorf("with no steps left it stopped at %v", o.stoppedAt)
	}
}
