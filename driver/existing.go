package driver

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/hotc-project/hotc/internal/rulename"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime"
)

// existingParameters returns the values that --existing keeps: none for a new stack.
func (c Connection) existingParameters(ctx context.Context, fromHeat bool) ([]ir.Entry, error) {
	b, err := c.Open(ctx)
	if err != nil {
		return nil, err
	}
	status, err := b.Status(ctx, runtime.StatusRequest{Stack: c.Location.Stack, FromHeat: fromHeat})
	switch {
	case errors.Is(err, runtime.ErrNoStack):
		return nil, nil
	case err != nil:
		return nil, err
	case status.Stacks[0].Condition == runtime.Unknown:
		return nil, fmt.Errorf("--existing cannot read the parameters of stack %q: %s", c.Location.Stack, status.Stacks[0].Reason)
	case status.Stacks[0].Parameters.IsNull() && status.Stacks[0].ID != "":
		return nil, fmt.Errorf("--existing cannot keep the parameters of stack %q, since its state does not record them yet: apply it once with every value given", c.Location.Stack)
	}
	return status.Stacks[0].Parameters.Entries(), nil
}

// keep gives the stack these values as flags would, so that the run remembers them
// again. It leaves out what the template has lost, and what is given anew. It returns
// the parameters whose value only the backend knows.
func (s *source) keep(existing []ir.Entry) (hidden []*ir.Parameter) {
	given := map[string]bool{}
	for _, b := range s.Program.Environment.Parameters {
		given[b.Name] = b.Pending || b.Value.IsKnown() && !b.Value.IsNull() // a secret that a plan left out is not known
	}
	var kept []*ir.Binding
	for _, e := range existing {
		if !given[e.Key] && s.Program.Root.Parameter(e.Key) != nil {
			kept = append(kept, &ir.Binding{Name: e.Key, Value: e.Value})
		}
	}
	s.give(kept)
	for _, b := range kept {
		if !b.Value.IsKnown() {
			hidden = append(hidden, s.Program.Root.Parameter(b.Name))
		}
	}
	return hidden
}

// withoutDemandsFor drops the findings that these parameters have no value.
func withoutDemandsFor(hidden []*ir.Parameter, found []ir.Diagnostic) []ir.Diagnostic {
	declared := map[ir.Span]bool{}
	for _, p := range hidden {
		declared[p.NameSpan] = true
	}
	return slices.DeleteFunc(found, func(d ir.Diagnostic) bool { return d.Rule == rulename.MissingParameter && declared[d.Span] })
}
