package engine

import (
	"maps"
	"slices"
	"time"

	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/ir/eval"
	"github.com/hotc-project/hotc/runtime"
	"github.com/hotc-project/hotc/runtime/internal/planner"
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
	r.outputs = outputs
	root := r.state.Get(state.Root)
	before, now := root.Stack, *root.Stack
	r.noteInputs(&now)
	now.OutputTexts, now.Arranged = planner.OutputTexts(r.planner.Program, stack.Instance()), true
	if root.Condition() == runtime.Complete && before.Outputs.Is(outputs) && maps.Equal(reasons, before.Faults) &&
		before.Flags.Is(now.Flags.Value) && slices.Equal(before.Roles, now.Roles) && before.Arranged && maps.Equal(before.OutputTexts, now.OutputTexts) {
		return
	}
	now.Outputs, now.Faults, now.Stopped, now.Updated = state.Of(outputs), reasons, "", time.Now().UTC()
	r.state.Edit(state.Root, func(root *state.Record) {
		root.On(state.Begin) // the last run may have failed, and left this one nothing to do
		root.On(state.Match)
		root.Stack = &now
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
