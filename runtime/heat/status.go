package heat

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/hotc-project/hotc/internal/rulename"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime"
	"github.com/hotc-project/hotc/runtime/internal/orchestration"
)

func (b *backend) Status(ctx context.Context, request runtime.StatusRequest) (result runtime.StatusResult, err error) {
	if request.Stack == "" {
		list, err := orchestration.Stacks(ctx, b.cloud)
		for _, body := range list {
			s := &stack{stackID: stackID{body.Get("stack_name").Text(), body.Get("id").Text()}, body: body}
			result.Stacks = append(result.Stacks, s.describe())
		}
		slices.SortFunc(result.Stacks, func(a, b runtime.Stack) int { return cmp.Compare(a.Name, b.Name) })
		return result, err
	}
	s, err := b.open(ctx, request.Stack)
	if err == nil && request.Check {
		err = s.readAll(ctx)
	} else if err == nil {
		err = s.readList(ctx)
	}
	if err == nil && s.note().IsNull() {
		err = s.refresh(ctx) // for its hidden parameters
	}
	if err != nil {
		return result, err
	}
	described, redactor := s.describe(), s.blindRedactor()
	described.Parameters = s.flags()
	if described.Resources = s.describeAll(ctx, redactor); described.Condition == runtime.Broken {
		described.Reason += ": " + redactor.show(ctx, s.body.Get("stack_status_reason").Text())
	}
	if request.Check {
		err = s.check(ctx, described.Resources, redactor, request.IgnoreDrift)
	}
	return runtime.StatusResult{Stacks: []runtime.Stack{described}}, err
}

func conditionOf(status string) runtime.Condition {
	switch {
	case isFailed(status), status == "ROLLBACK_COMPLETE":
		return runtime.Broken
	case isRunning(status), status == "SUSPEND_COMPLETE":
		return runtime.Incomplete
	}
	return runtime.Complete
}

func (s *stack) describe() runtime.Stack {
	described := runtime.Stack{Name: s.name, ID: s.id, Condition: conditionOf(s.status()), Updated: s.updated()}
	if described.Condition != runtime.Complete {
		described.Reason = s.status()
	}
	return described
}

func (s *stack) describeAll(ctx context.Context, c *redactor) (list []runtime.Resource) {
	for _, r := range s.leaves() {
		described := runtime.Resource{Address: r.address, Type: r.kind, ID: c.showID(ctx, r), Condition: conditionOf(r.status)}
		if described.Condition == runtime.Broken {
			described.Reason = c.show(ctx, r.reason)
		}
		list = append(list, described)
	}
	return list
}

// holder describes the operation under way.
func (s *stack) holder() *runtime.Holder {
	operation := "apply"
	if isDeleting(s.status()) {
		operation = "destroy"
	}
	return &runtime.Holder{User: cmp.Or(s.body.Get("stack_owner").Text(), "a user"), Host: "Heat", Operation: operation, Since: s.updated()}
}

func (b *backend) Outputs(ctx context.Context, request runtime.OutputsRequest) (runtime.OutputsResult, error) {
	s, err := b.open(ctx, request.Stack)
	if err != nil {
		return runtime.OutputsResult{}, err
	}
	if status := s.status(); strings.HasPrefix(status, "CREATE_") && conditionOf(status) != runtime.Complete {
		return runtime.OutputsResult{}, fmt.Errorf("stack %q has no outputs yet, since it is %s", s.name, status)
	}
	if err := s.readDefinition(ctx); err != nil {
		return runtime.OutputsResult{}, err
	}
	return s.outputs(ctx, s.blindRedactor())
}

func (s *stack) outputs(ctx context.Context, c *redactor) (runtime.OutputsResult, error) {
	n := s.note()
	body, err := s.api.Get(ctx, s.path())
	if err == nil && (!n.whole || n.Get(noteOpaque).Truthy()) { // the note does not say where those go
		err = c.learn(ctx)
	}
	if err != nil {
		return runtime.OutputsResult{}, err
	}
	faults := map[string]string{}
	var entries []ir.Entry
	for _, output := range body.Get("stack", "outputs").Items() {
		key, value := output.Get("output_key").Text(), output.Get("output_value")
		if fault, failed := output.Lookup("output_error"); failed {
			faults[key] = c.show(ctx, fault.Text())
		}
		entries = append(entries, ir.Entry{Key: key, Value: c.secrets.MarkSecrets(value).SecretIf(!value.IsNull() && n.isSecret(key))})
	}
	slices.SortFunc(entries, func(a, b ir.Entry) int { return cmp.Compare(a.Key, b.Key) })
	return runtime.OutputsResult{Outputs: ir.Map(entries...), Faults: faults}, nil
}

// withOutputs completes the result of an apply.
func (j *job) withOutputs(ctx context.Context, result runtime.Result) (runtime.Result, error) {
	read, err := j.live.outputs(ctx, j.newRedactor())
	if err != nil {
		return result, err
	}
	var entries []ir.Entry
	for _, o := range j.Program.Root.Outputs {
		entries = append(entries, ir.Entry{Key: o.Name, Value: read.Outputs.Get(o.Name)})
		if fault, failed := read.Faults[o.Name]; failed {
			result.Diagnostics = append(result.Diagnostics, ir.Warningf(rulename.InvalidFunction, o.Value.Place().Or(o.NameSpan), "Heat cannot compute output %q: %s", o.Name, fault))
		}
	}
	result.Outputs = ir.Map(entries...)
	return result, nil
}
