package engine

import (
	"maps"
	"slices"
	"time"

	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/ir/eval"
	"github.com/hotc-project/hotc/runtime"
	"github.com/hotc-project/hotc/runtime/internal/state"
)

// saveOutputs ends an apply that came to its end.
func (r *run) saveOutputs(stack *eval.Stack, module *ir.Module) {
	outputs, faults := r.view.outputs(stack)
	r.diagnose(faults...)
	r.report.outputs = outputs
	root := r.state.Get(state.Root)
	reasons := outputFaults(module, outputs, faults)
	if root.Condition == runtime.Complete && identical(root.Stack.Outputs.Value, outputs) && maps.Equal(reasons, root.Stack.Faults) {
		return
	}
	r.editStack(state.Root, func(record *state.Record) {
		record.Created, record.Condition, record.Reason = true, runtime.Complete, ""
		record.Stack.Outputs, record.Stack.Faults, record.Stack.Updated = state.Of(outputs), reasons, time.Now().UTC()
	})
}

// outputFaults says why each output that could not be computed is null.
func outputFaults(module *ir.Module, outputs ir.Value, faults []ir.Diagnostic) (reasons map[string]string) {
	for _, output := range module.Outputs {
		value := outputs.Get(output.Name)
		if !value.IsNull() || len(faults) == 0 {
			continue
		}
		reason := ""
		if i := slices.IndexFunc(faults, func(d ir.Diagnostic) bool { return output.Body.Place().Contains(d.Span) }); i >= 0 {
			reason = faults[i].Message
		} else if value.Trail() == nil && output.Value != nil && output.Condition == nil {
			// A null that was computed knows where. This one stands in for a
			// fault in a nested template, or in reading an attribute.
			reason = "it reads a value that cannot be computed; apply shows where"
		} else {
			continue
		}
		if reasons == nil {
			reasons = map[string]string{}
		}
		reasons[output.Name] = reason
	}
	return reasons
}
