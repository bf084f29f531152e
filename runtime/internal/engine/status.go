package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/hotc-project/hotc/internal/schemas"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime"
	"github.com/hotc-project/hotc/runtime/internal/lease"
	"github.com/hotc-project/hotc/runtime/internal/planner"
	"github.com/hotc-project/hotc/runtime/internal/state"
)

func (e *engine) Status(ctx context.Context, request runtime.StatusRequest) (runtime.StatusResult, error) {
	if request.Stack == "" {
		return e.list(ctx)
	}
	stack, current, err := e.describe(ctx, request.Stack)
	if request.FromHeat && e.config.Heat != nil && (errors.Is(err, runtime.ErrNoStack) || err == nil && stack.ID == "") {
		return e.heatsParameters(ctx, request.Stack)
	}
	if err != nil {
		return runtime.StatusResult{}, err
	}
	stack.Resources = describeAll(current.State)
	if root := current.Get(state.Root); root != nil {
		stack.Parameters = root.Stack.Flags.Value
	}
	if request.Check {
		place := map[string]*runtime.Resource{}
		for i, record := range resourcesOf(current.State) {
			place[record.Mark] = &stack.Resources[i]
		}
		err = e.newSession(stack.Name, runtime.Controls{}, current).check(ctx, place, request.IgnoreDrift, false)
	}
	return runtime.StatusResult{Stacks: []runtime.Stack{stack}}, err
}

// list shows a stack whose state cannot be read too, with the reason.
func (e *engine) list(ctx context.Context) (runtime.StatusResult, error) {
	names, err := e.config.Store.Stacks(ctx)
	if err != nil {
		return runtime.StatusResult{}, fmt.Errorf("cannot list the stacks: %w", err)
	}
	slices.Sort(names)
	result := runtime.StatusResult{Stacks: []runtime.Stack{}}
	for _, name := range slices.Compact(names) {
		stack, _, err := e.describe(ctx, name)
		if runtime.CheckName(name) != nil || errors.Is(err, runtime.ErrNoStack) {
			continue
		}
		if err != nil {
			stack = runtime.Stack{Name: name, Condition: runtime.Unknown, Reason: err.Error()}
		}
		result.Stacks = append(result.Stacks, stack)
	}
	return result, context.Cause(ctx)
}

func (e *engine) describe(ctx context.Context, name string) (runtime.Stack, *state.Journal, error) {
	stack := runtime.Stack{Name: name, Condition: runtime.Incomplete}
	current, err := e.read(ctx, name)
	if err != nil {
		return stack, nil, err
	}
	if stack.Holder, err = lease.Holder(ctx, e.config.Store, name); err != nil {
		return stack, nil, fmt.Errorf("cannot read the lock of %q: %w", name, err)
	}
	if root := current.Get(state.Root); root != nil {
		stack.ID, stack.Condition, stack.Reason, stack.Updated = root.ID, root.Condition(), cmp.Or(root.Failure, root.Stack.Stopped), root.Stack.Updated
	} else if stack.Holder == nil {
		return stack, nil, e.noStack(name)
	}
	return stack, current, nil
}

func resourcesOf(current *state.State) []*state.Record {
	return state.Sort(slices.DeleteFunc(current.All(), func(record *state.Record) bool { return record.Stack != nil }))
}

func describeAll(current *state.State) (all []runtime.Resource) {
	for _, record := range resourcesOf(current) {
		resource := runtime.Resource{Address: record.Address, Type: record.Type, ID: record.ID, Condition: record.Condition(), Reason: record.Failure}
		if record.Reference.IsSecret() && record.Reference.Text() == record.ID {
			resource.ID = ir.Mask
		}
		switch {
		case record.Failure != "" || record.Superseded():
		case record.Life == state.Retired:
			resource.Reason = "it was temporary, and has been deleted"
		case record.Paused != "":
			resource.Reason = "it waits at its " + record.Paused + " hook"
		}
		all = append(all, resource)
	}
	return all
}

// Check is a status's check for the records of objects that another engine has made.
// place has the status of each, by its mark.
func Check(ctx context.Context, config Config, have *state.State, place map[string]*runtime.Resource, ignored runtime.IgnoreDrift) error {
	return (&engine{config}).newSession(have.Get(state.Root).Name, runtime.Controls{}, &state.Journal{State: have}).check(ctx, place, ignored, true)
}

// check compares the stack's resources with the cloud.
func (s *session) check(ctx context.Context, place map[string]*runtime.Resource, ignored runtime.IgnoreDrift, others bool) error {
	work, end := s.phase(ctx)
	defer end()
	v := s.newSurvey(work, true)
	v.others = others
	records := slices.DeleteFunc(s.expected(), v.needsNoLook)
	v.lookAt(records)
	for _, record := range records {
		place[record.Mark].Gone = v.presence[record.Mark] == planner.Gone || v.presence[record.Mark] == planner.Going
		if found, amiss := v.found[record.Mark]; amiss {
			found.Report(place[record.Mark], record.Properties.Value, cmp.Or(s.catalog.Type(record.Type), &schemas.ResourceType{}).Properties, ignored, v.secrets())
		}
	}
	failures := []error{context.Cause(ctx)}
	for _, d := range ir.Merge(v.faults) {
		if d.Severity == ir.Error && ctx.Err() == nil {
			failures = append(failures, errors.New(d.Message))
		}
	}
	return errors.Join(failures...)
}
