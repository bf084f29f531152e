package planner

import (
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime"
)

// A Finding is what is amiss with a resource that the cloud has.
type Finding struct {
	Properties ir.Value // as the cloud has them, or null if they are as they were applied
	Fault      string   // why it is not sound
}

// Report puts a finding in the status of a resource that was given these properties.
func (f Finding) Report(shown *runtime.Resource, applied ir.Value) {
	if f.Fault != "" {
		shown.Faulty, shown.Condition, shown.Reason = true, runtime.Broken, f.Fault
	}
	if !f.Properties.IsNull() {
		shown.Drift = Compare(f.Properties, applied).Changed
	}
}
