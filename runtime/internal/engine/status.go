package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime"
	"github.com/hotc-project/hotc/runtime/internal/lease"
	"github.com/hotc-project/hotc/runtime/internal/provider"
	"github.com/hotc-project/hotc/runtime/internal/state"
)

func (e *engine) Status(ctx context.Context, request runtime.StatusRequest) (runtime.StatusResult, error) {
	if request.Stack == "" {
		return e.list(ctx)
	}
	stack, current, err := e.describe(ctx, request.Stack)
	if err != nil {
		return runtime.StatusResult{}, err
	}
	stack.Resources = describeAll(current)
	if request.Check {
		err = e.check(ctx, current, &stack)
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
		if CheckName(name) != nil || errors.Is(err, runtime.ErrNoStack) {
			continue
		}
		if err != nil {
			stack = runtime.Stack{Name: name, Condition: runtime.Incomplete, Reason: err.Error()}
		}
		result.Stacks = append(result.Stacks, stack)
	}
	return result, context.Cause(ctx)
}

func (e *engine) describe(ctx context.Context, name string) (runtime.Stack, *state.State, error) {
	stack := runtime.Stack{Name: name, Condition: runtime.Incomplete}
	current, err := e.read(ctx, name)
	if err != nil {
		return stack, nil, err
	}
	if stack.Holder, err = lease.Holder(ctx, e.config.Store, name); err != nil {
		return stack, nil, fmt.Errorf("cannot read the lock of %q: %w", name, err)
	}
	if root := current.Get(state.Root); root != nil {
		stack.ID, stack.Condition, stack.Reason, stack.Updated = root.ID, root.Condition, root.Reason, root.Stack.Updated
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
		resource := runtime.Resource{Address: record.Address, Type: record.Type, ID: record.ID, Condition: record.Condition, Reason: record.Reason}
		if record.Reference.IsSecret() && record.Reference.Text() == record.ID {
			resource.ID = ir.Mask
		}
		switch {
		case record.Obsolete && record.Condition != runtime.Broken:
			resource.Condition = runtime.Obsolete
		case isRetired(record):
			resource.Reason = "it was temporary, and has been deleted"
		case record.Paused != "":
			resource.Condition, resource.Reason = runtime.Incomplete, "it waits at its "+record.Paused+" hook"
		}
		all = append(all, resource)
	}
	return all
}

// check compares the stack's resources with the cloud.
func (e *engine) check(ctx context.Context, current *state.State, stack *runtime.Stack) error {
	r, release := e.newSession(stack.Name, runtime.Controls{}, current).newRun(ctx, previewing)
	defer release()
	all := resourcesOf(current)
	went := wentWithServer(all)
	failures := make([]error, len(all))
	r.schedule(make(graph, len(all)), func(i int) bool {
		t, ok := r.providers(all[i].Type)
		if !ok || t.Local || !all[i].Created || went(all[i]) {
			return true
		}
		resource, shown := r.resource(all[i], readOnly{}), &stack.Resources[i]
		err := t.Read(ctx, resource)
		if drifter, ok := t.Provider.(provider.Drifter); ok && err == nil && !all[i].External {
			shown.Drift, err = drifter.Drift(ctx, resource)
		}
		if shown.Gone = errors.Is(err, provider.ErrGone); err != nil && !shown.Gone {
			failures[i] = fmt.Errorf("cannot check %q: %w", all[i].Address, masked(err, resource))
		}
		return true
	})
	if err := context.Cause(ctx); err != nil {
		return err
	}
	return errors.Join(failures...)
}
