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
	reasons := outputFaults(module, outputs, faults)
	outputs = outputs.MapChildren(func(output ir.Value) ir.Value {
		if !output.IsKnown() {
			return ir.Null()
		}
		return output
	})
	r.report.outputs = outputs
	root := r.state.Get(state.Root)
	if root.Condition == runtime.Complete && identical(root.Stack.Outputs.Value, outputs) && maps.Equal(reasons, root.Stack.Faults) {
		return
	}
	r.editStack(state.Root, func(record *state.Record) {
		record.Created, record.Condition, record.Reason = true, runtime.Complete, ""
		record.Stack.Outputs, record.Stack.Faults, record.Stack.Updated = state.Of(outputs), reasons, time.Now().UTC()
	})
}

// outputFaults says why each output that is not known could not be computed.
func outputFaults(module *ir.Module, outputs ir.Value, faults []ir.Diagnostic) (reasons map[string]string) {
	for _, output := range module.Outputs {
		if outputs.Get(output.Name).IsKnown() {
			continue
		}
		if reasons == nil {
			reasons = map[string]string{}
		}
		reasons[output.Name] = "it reads a value that cannot be computed; apply shows where"
		if i := slices.IndexFunc(faults, func(d ir.Diagnostic) bool { return output.Body.Place().Contains(d.Span) }); i >= 0 {
			reasons[output.Name] = faults[i].Message
		}
	}
	return reasons
}
