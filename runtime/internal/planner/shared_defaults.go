package planner

import (
	"slices"

	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/inspect"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime"
)

// refuseSharedDefaults keeps an entry of parameter_defaults that may be meant for another template
// from reaching the cloud through a library type. A resource that has its value already may keep it.
func (f *forecast) refuseSharedDefaults() {
	if f.Program == nil || len(f.Program.Environment.Defaults) == 0 {
		return
	}
	shared, byOwner := inspect.SharedDefaults(f.Program), map[*ir.Node]map[string]ir.Diagnostic{}
	var faults []ir.Diagnostic
	for _, s := range f.Steps {
		owner := s.Node.Owner()
		if s.Action == runtime.Keep || owner == s.Node {
			continue
		}
		// The library passes a property on under its own name.
		for name, d := range collect.Cached(&byOwner, owner, func() map[string]ir.Diagnostic { return shared(owner) }) {
			if s.Have == nil && s.Old == nil || slices.Contains(s.Diff.Changed, name) {
				faults = append(faults, d)
			}
		}
	}
	if faults = ir.Merge(faults); f.Settle != nil {
		faults = f.Settle(faults)
	}
	f.Add(faults...)
}
