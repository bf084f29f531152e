package planner

import (
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime"
	"github.com/hotc-project/hotc/runtime/internal/takeover"
)

// checkInherited refuses to lose anything in the run that takes a stack over.
// So slight a cause as another file's line endings must not cost a server.
func (f *forecast) checkInherited() {
	if f.Inherited == nil || !f.FromHeat {
		return
	}
	for _, e := range f.entries {
		if e.Action == runtime.Replace || e.Action == runtime.Delete || e.Erases {
			f.refuse(ir.Errorf(takeover.Rule, e.place(), "%s, and a stack is taken over from Heat only as it is", describeChange(e.Change)).
				Helpf("take it over with the templates and values that Heat has, and make this change in the next apply"))
		}
	}
}
