package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime"
)

// existingParameters returns the values that --existing keeps: none for a new stack.
func existingParameters(ctx context.Context, b *backend, stack *stackFlags) ([]ir.Entry, error) {
	connection, err := b.connect(ctx, stack)
	if err != nil {
		return nil, err
	}
	status, err := connection.Status(ctx, runtime.StatusRequest{Stack: stack.name})
	switch {
	case errors.Is(err, runtime.ErrNoStack):
		return nil, nil
	case err != nil:
		return nil, err
	case status.Stacks[0].Condition == runtime.Unknown:
		return nil, fmt.Errorf("--existing cannot read the parameters of stack %q: %s", stack.name, status.Stacks[0].Reason)
	case status.Stacks[0].Parameters.IsNull() && status.Stacks[0].ID != "":
		return nil, fmt.Errorf("--existing cannot keep the parameters of stack %q, since its state does not record them yet: apply it once with every value given", stack.name)
	}
	return status.Stacks[0].Parameters.Entries(), nil
}

// keep gives the stack these values as flags would, so that the run remembers them
// again. It leaves out what the template has lost, and what is given anew. It returns
// the parameters whose value only the backend knows.
func (s *source) keep(existing []ir.Entry) (unseen []*ir.Parameter) {
	given := map[string]bool{}
	for _, b := range s.Program.Environment.Parameters {
		given[b.Name] = b.Value.IsKnown() && !b.Value.IsNull() // a secret that a plan left out is not known
	}
	inputs := s.inputs
	inputs.Parameters = slices.Clone(inputs.Parameters)
	for _, e := range existing {
		if !given[e.Key] && s.Program.Root.Parameter(e.Key) != nil {
			inputs.Parameters = append(inputs.Parameters, &ir.Binding{Name: e.Key, Value: e.Value})
		}
	}
	kept := inputs.Parameters[len(s.inputs.Parameters):]
	if len(kept) > 0 {
		s.Unit = s.compile(inputs)
	}
	for _, b := range kept {
		if !b.Value.IsKnown() {
			unseen = append(unseen, s.Program.Root.Parameter(b.Name))
		}
	}
	return unseen
}

// excuse drops the demand for a value of each of these parameters.
func excuse(found []ir.Diagnostic, unseen []*ir.Parameter) []ir.Diagnostic {
	declared := map[ir.Span]bool{}
	for _, p := range unseen {
		declared[p.NameSpan] = true
	}
	return slices.DeleteFunc(found, func(d ir.Diagnostic) bool { return d.Rule == "missing-parameter" && declared[d.Span] })
}
