package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime"
	"github.com/hotc-project/hotc/runtime/internal/contract"
	"github.com/hotc-project/hotc/runtime/internal/lookup"
	"github.com/hotc-project/hotc/runtime/internal/planner"
	"github.com/hotc-project/hotc/runtime/internal/software"
	"github.com/hotc-project/hotc/runtime/internal/state"
	"github.com/hotc-project/hotc/runtime/internal/store"
	"github.com/hotc-project/hotc/runtime/internal/takeover"
	"github.com/hotc-project/hotc/runtime/provider"
)

// inherit puts the records of Heat's stack in the state, if the request asks for that and an
// earlier run has not. They stay out of the store until [run.takeOver] keeps them.
// It returns what bars the takeover, with [runtime.ErrFailed] if no plan would make sense.
func (s *session) inherit(work *scheduler, request runtime.ApplyRequest) ([]ir.Diagnostic, error) {
	switch root := s.state.Get(state.Root); {
	case !request.FromHeat:
		return nil, nil
	case s.config.Heat == nil:
		return nil, fmt.Errorf("the %s backend cannot take a stack over from Heat: --from-heat is for --backend openstack", s.config.Support.Name)
	case root != nil && root.Stack.Heat != nil:
		return nil, nil
	case root != nil:
		return s.checkTakenOver(work.stop)
	}
	inHeat, err := s.config.Heat.Read(work.stop, takeover.Request{
		ApplyRequest: request, Support: s.config.Support, Defaults: s.config.defaults(request.Target), Virtual: s.isVirtual,
	})
	if errors.Is(err, runtime.ErrNoStack) {
		return []ir.Diagnostic{ir.Errorf(takeover.Rule, ir.Span{}, "Heat has no stack %q in this project and region", s.name).
			Helpf("`hotc status --backend heat` lists those that it has; to make a new stack, leave out --from-heat")}, runtime.ErrFailed
	}
	if err != nil {
		return nil, err
	}
	if inHeat.Records == nil {
		return inHeat.Faults, runtime.ErrFailed
	}
	s.stillInHeat = true
	s.knownSecrets.all.Add(inHeat.Secrets)
	if unfit := s.fillIn(work, inHeat, s.enter(inHeat.Records)); len(unfit) > 0 {
		return append(inHeat.Faults, unfit...), runtime.ErrFailed
	}
	s.inheritsSecrets = slices.ContainsFunc(s.state.All(), (*state.Record).HasSecret)
	for _, record := range s.state.All() {
		if values, ok := inHeat.Concealed[record.Address]; ok {
			s.state.Edit(record.Mark, func(record *state.Record) {
				record.Properties, record.Metadata = state.Of(values[0]), state.Of(values[1])
			})
		}
	}
	return inHeat.Faults, nil
}

// checkTakenOver lets the same command run again once it has completed.
func (s *session) checkTakenOver(ctx context.Context) ([]ir.Diagnostic, error) {
	if _, err := s.config.Heat.Parameters(ctx, s.name); errors.Is(err, runtime.ErrNoStack) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	return []ir.Diagnostic{ir.Errorf(takeover.Rule, ir.Span{}, "this backend has a stack %q already, and Heat has another of that name", s.name).
		Helpf("leave out --from-heat to run this one; to take over Heat's, destroy this one first, or give --state-dir another folder")}, runtime.ErrFailed
}

// nameInUse refuses a new stack that has a namesake, and offers to take over one of Heat's.
func nameInUse(stack, where string) ir.Diagnostic {
	d := planner.NameInUse(stack, where)
	if where == string(lookup.InHeat) {
		return d.Helpf("pass --from-heat to take that one over, or run it with --backend heat; or give this one another name")
	}
	return d
}

func (v *inventory) isVirtual(typeName string) bool {
	t, _ := v.providers(typeName)
	return t.Local || software.IsHandle(typeName) || software.IsCondition(typeName)
}

// enter puts Heat's records in the state under marks of their own, and returns those of the resources.
func (s *session) enter(records []*state.Record) (resources []*state.Record) {
	root := records[0]
	root.Life, root.Stack.Heat = state.Creating, map[string]string{}
	s.state.Put(root)
	marks := map[string]string{state.Root: state.Root}
	for _, record := range records[1:] {
		fresh := planner.NewRecord(s.state.Get(marks[record.Parent]), record.Address, record.Type)
		marks[record.Mark], root.Stack.Heat[fresh.Mark] = fresh.Mark, record.ID
		record.Mark, record.Parent, record.Name = fresh.Mark, fresh.Parent, cmp.Or(record.Name, fresh.Name)
		record.User = s.owner(record)
		if s.state.Put(record); record.Stack == nil {
			resources = append(resources, record)
		}
	}
	for _, record := range records {
		for i, mark := range record.Requires {
			record.Requires[i] = marks[mark]
		}
		slices.Sort(record.Requires)
	}
	return resources
}

// fillIn has the providers add what they keep of a resource, and returns why some cannot.
// What exists only in the state comes first, since the others may read it.
func (s *session) fillIn(work *scheduler, inHeat *takeover.Stack, resources []*state.Record) (faults []ir.Diagnostic) {
	var mu sync.Mutex
	for _, local := range []bool{true, false} {
		turn := slices.DeleteFunc(slices.Clone(resources), func(record *state.Record) bool {
			t, _ := s.providers(record.Type)
			return t.Local != local
		})
		work.each(len(turn), func(i int) bool {
			if err := s.fillInOne(work.stop, inHeat, turn[i]); err != nil {
				d := failure("take over", turn[i].Address, inHeat.Graph.Node(turn[i].Address), err)
				d.Rule = takeover.Rule
				mu.Lock()
				defer mu.Unlock()
				faults = append(faults, d)
			}
			return true
		})
	}
	return faults
}

func (s *session) fillInOne(ctx context.Context, inHeat *takeover.Stack, record *state.Record) (err error) {
	t, _ := s.providers(record.Type)
	resource := s.resource(record, readOnly{})
	if inheritor, ok := t.Provider.(contract.Inheritor); ok && !record.External {
		err = inheritor.Inherit(ctx, resource, func(name string) (ir.Value, error) { return inHeat.Attribute(ctx, record.Address, name) })
	}
	read := t.Read
	if observer, ok := t.Provider.(provider.Observer); ok && !record.External {
		read, resource.Created = observer.Observe, false // which gives a link its id
	}
	if err == nil {
		err = read(ctx, resource)
	}
	if errors.Is(err, provider.ErrGone) || errors.Is(err, provider.ErrGoing) {
		err = &provider.Error{
			Err:  errors.New("the cloud does not show it to this user"),
			Help: "run this as the user who made the stack; or, if it was deleted, have Heat make it again, with `openstack stack check` and then an update",
		}
	}
	secrets := &s.knownSecrets.all
	s.state.Edit(record.Mark, func(record *state.Record) {
		record.ID, record.Data = resource.ID, state.Of(secrets.MarkSecrets(resource.Data))
		record.Reference, record.Attributes = state.Of(secrets.MarkSecrets(resource.Reference)), state.Of(secrets.MarkSecrets(resource.Attributes))
		if id := secrets.MarkSecrets(ir.String(record.ID)); record.Reference.IsNull() && id.IsSecret() {
			record.Reference = state.Of(id)
		}
	})
	return masked(err, resource)
}

// inherited returns what a plan shows as the ids of the resources that Heat has yet to let go of, by mark.
func (v *inventory) inherited() map[string]string {
	root := v.state.Get(state.Root)
	if root == nil || root.Stack.Heat == nil {
		return nil
	}
	ids := make(map[string]string, len(root.Stack.Heat))
	for mark := range root.Stack.Heat {
		record := v.state.Get(mark)
		if ids[mark] = cmp.Or(record.ID, record.Name); record.Reference.IsSecret() && record.Reference.Text() == record.ID {
			ids[mark] = ir.Mask
		}
	}
	return ids
}

// dropIfStillInHeat drops the records of a stack that Heat still has, so that a run that is refused leaves no state.
func (s *session) dropIfStillInHeat() {
	if s.stillInHeat {
		for _, record := range s.state.All() {
			s.state.Drop(record.Mark)
		}
	}
}

// takeOver has Heat let go, if it still has the stack, and reports whether the run can go on.
func (r *run) takeOver() bool {
	if root := r.state.Get(state.Root); root == nil || root.Stack.Heat == nil {
		return true
	}
	var tasks []*task
	err := r.config.Heat.LetGo(r.stop, r.state, r.isVirtual, func() error {
		r.stillInHeat = false
		r.state.EditStack(state.Root, func(root *state.Record) { r.noteInputs(root.Stack) })
		for _, record := range resourcesOf(r.state) {
			tasks = append(tasks, r.start(runtime.Change{Address: record.Address, Type: record.Type, Action: runtime.Keep, Imported: r.planner.Inherited[record.Mark]}, nil))
		}
		return r.sync()
	})
	for _, t := range tasks {
		if err == nil {
			t.emit(runtime.Done, "")
		} else {
			t.emit(runtime.Failed, "Heat has not let go of the stack")
		}
	}
	if err != nil {
		defer r.dropIfStillInHeat()
		return r.stop.Err() == nil && r.diagnose(r.notLetGo(err))
	}
	r.state.EditStack(state.Root, func(root *state.Record) { root.Stack.Heat = nil })
	return r.sync() == nil
}

func (r *run) notLetGo(err error) ir.Diagnostic {
	for _, record := range r.state.All() {
		r.knownSecrets.learn(record.Properties.Value, record.Reference.Value, record.Attributes.Value)
	}
	d := ir.Errorf(takeover.Rule, ir.Span{}, "Heat has not let go of %q: %s", r.name, r.knownSecrets.all.Mask(err.Error()))
	if r.stillInHeat {
		return d.Helpf("nothing was changed: run this again")
	}
	d.Effect = "the stack is in hotc's state, " + r.config.Store.Where(r.name, store.Snapshot) + ", and in part still Heat's"
	return d.Helpf("mend the cause and run this again; do not delete the stack in Heat, which would delete what it has not let go of")
}

// heatsParameters answers for a stack that is still to be taken over.
func (e *engine) heatsParameters(ctx context.Context, stack string) (runtime.StatusResult, error) {
	held, err := e.config.Heat.Parameters(ctx, stack)
	return runtime.StatusResult{Stacks: []runtime.Stack{{Name: stack, Condition: runtime.Incomplete, Parameters: held}}}, err
}
