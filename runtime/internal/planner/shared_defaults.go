package planner

import (
	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/inspect"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime"
)

// refuseSharedDefaults keeps an entry of parameter_defaults that may be meant for another template
// from reaching the cloud through a library type. A resource that has it already may stay as it is.
func (f *forecast) refuseSharedDefaults() {
	if f.Program == nil || len(f.Program.Environment.Defaults) == 0 {
		return
	}
	shared, asked := inspect.SharedDefaults(f.Program), map[*ir.Node]bool{}
	for _, s := range f.Steps {
		if owner := s.Node.Owner(); s.Action != runtime.Keep && owner != s.Node && collect.IsNew(asked, owner) {
			f.Add(shared(owner)...)
		}
	}
}
