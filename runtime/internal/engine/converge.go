package engine

import (
	"context"

	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/types"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime"
	"github.com/hotc-project/hotc/runtime/internal/contract"
	"github.com/hotc-project/hotc/runtime/internal/planner"
	"github.com/hotc-project/hotc/runtime/internal/secret"
	"github.com/hotc-project/hotc/runtime/internal/state"
	"github.com/hotc-project/hotc/runtime/provider"
)

// A job takes the step of one node that is no stack.
type job struct {
	*planner.Step

	run      *run
	parent   string // the mark of its stack
	provider contract.Type
	task     *task
}

// converge makes one resource match its node.
func (r *run) converge(parent string, n *ir.Node) bool {
	p, ok := r.providers(n.Type)
	if !ok {
		return r.diagnose(r.unsupported(n))
	}
	j := &job{Step: r.planner.Decide(parent, n), run: r, parent: parent, provider: p}
	if !j.allowed() {
		return false
	}
	mark, err := j.take()
	if err != nil {
		return false
	}
	r.claims.set(n.Address, claim{mark: mark, node: n})
	record := r.state.Get(mark)
	r.knownSecrets.learn(record.Attributes.Value, record.Reference.Value)
	if r.claims.spareAround(n.Address) == "" { // else it comes and goes within the run
		r.changed(j.Change)
	}
	return r.passPause(n, mark)
}

// allowed reports whether the step may be taken now, and says why if not.
func (j *job) allowed() bool {
	r, span := j.run, j.Node.Resource.NameSpan
	if err := r.planner.Err(); err != nil {
		return r.stop.Err() == nil && r.diagnose(failure("plan", j.Address, j.Node, err))
	}
	if !r.diagnose(j.Faults...) || r.claims.spareAround(j.Address) == "" && !r.diagnose(r.plan.Check(j.Change, j.Node)...) {
		return false
	}
	ok := r.pass(span, j.Gates...)
	for _, other := range j.Others {
		if j.yields(other) != "" && other.Life != state.Yielded && r.planner.Whole(other) {
			ok = r.mayCutOff(j.Node, r.actors()[other.ID]) && ok
		}
	}
	return ok
}

// take takes the step, and returns the mark of the node's record.
func (j *job) take() (mark string, err error) {
	if j.takeIn(); j.Action == runtime.Keep {
		j.keep()
		return j.Have.Mark, nil
	}
	j.run.begin()
	j.task = j.run.start(j.Change, j.Node)
	switch mark, err = j.clearWay(); {
	case err != nil:
	case j.Action == runtime.Update:
		mark, err = j.Have.Mark, j.update()
	default:
		mark, err = j.create()
	}
	j.task.end(mark, err)
	return mark, err
}

// install puts a changed copy of a record at the node's address, and returns it.
func (j *job) install(record *state.Record, edit func(*state.Record)) *state.Record {
	next := *record
	edit(&next)
	j.run.install(j.parent, j.Step, &next)
	return &next
}

// install gives a record a step's address, and the other records there the settings under which they go.
func (r *run) install(parent string, s *planner.Step, record *state.Record) {
	for _, other := range s.Others {
		r.state.Edit(other.Mark, func(old *state.Record) {
			old.DeletionPolicy, old.Hooks, old.Released = other.DeletionPolicy, other.Hooks, true
			if old.Address != s.Address { // it has moved here to be replaced
				old.Move(parent, s.Address)
				old.ReplacedBy = record.Mark
			}
		})
	}
	record.Move(parent, s.Address)
	record.Touched = collect.Union(record.Touched, r.planner.SplitOff(record.Mark)) // see run.endSplits
	r.state.Install(record)
}

func (j *job) keep() {
	r, n, have := j.run, j.Node, j.Have
	wanted := r.settingsOf(n).outliving(have, r.state)
	settled := have.Failure == "" && have.Life != state.Deleting && len(j.Others) == 0 && j.From == "" && j.Imported == "" && !have.Superseded()
	learnsOwner := r.ownerUnknown(have) && r.world.Presence(have) == planner.Present
	if settled && !learnsOwner && wanted.match(have) && have.Properties.Is(n.Properties) && have.Metadata.Is(n.Metadata) {
		return
	}
	defer r.turns.take(have.Mark, r.withoutSlot)()
	j.install(r.state.Get(have.Mark), func(record *state.Record) {
		record.On(state.Match)
		j.reissue(record)
		wanted.store(record)
		record.Properties, record.Metadata = state.Of(n.Properties), state.Of(n.Metadata)
		if learnsOwner {
			record.User = r.owner(record)
		}
		secrets := secret.In(n.Properties) // a parameter may have been made hidden
		for _, v := range []*state.Value{&record.Attributes, &record.Fetched, &record.Data} {
			v.Value = secrets.MarkSecrets(v.Value)
		}
	})
}

// clearWay deletes the remnants at the address, and has the resources there give up
// what the step needs. After an error it returns the mark of the one that failed.
func (j *job) clearWay() (mark string, err error) {
	r := j.run
	for _, other := range j.Others {
		switch property := j.yields(other); {
		case other.Stack != nil || other.External || other.Life == state.Deleted || r.world.Presence(other) == planner.Foreign:
		case !other.Life.Made() || r.world.Presence(other) == planner.Going && other.DeletionPolicy != state.Retain:
			err = j.discard(other)
		case property != "":
			err = j.yield(other, property)
		}
		if err != nil {
			return other.Mark, err
		}
	}
	return "", nil
}

// discard deletes a remnant. Its record stays to be deleted once more, in case a
// request to create it lands late.
func (j *job) discard(remnant *state.Record) error {
	err := j.task.erase(remnant, state.Delete)
	if t, _ := j.run.providers(remnant.Type); err == nil && (t.Local || remnant.NeverMade() || remnant.Life == state.Discarding && remnant.Superseded()) {
		j.run.state.Drop(remnant.Mark)
	}
	return err
}

// yields returns the property whose content another record at the address must give up first, or "".
func (j *job) yields(other *state.Record) string {
	handover := j.run.planner.Yields(j.Step, other)
	if _, can := providerAs[contract.Preparer](j.run.inventory, other.Type); !can || handover == nil {
		return ""
	}
	if j.Makes() || j.Action == runtime.Update && updateOf(j.Step).Has(handover.Property) {
		return handover.Property
	}
	return ""
}

func (j *job) yield(old *state.Record, property string) error {
	r := j.run
	if err := r.runDeleteActions(j.Node, r.actors()[old.ID]); err != nil {
		return err
	}
	r.state.Edit(old.Mark, func(record *state.Record) {
		record.On(state.Yield)
		record.Touch(property)
	})
	preparer, _ := providerAs[contract.Preparer](r.inventory, old.Type)
	return j.task.call(old, func(ctx context.Context, resource *provider.Resource) error {
		resource.Successor = j.Node.Properties
		return preparer.PrepareForReplace(ctx, resource)
	})
}

func (j *job) create() (mark string, err error) {
	r, n, record := j.run, j.Node, j.Have
	if record == nil {
		record = planner.NewRecord(r.state.Get(j.parent), n.Address, n.Type)
	} else {
		record = new(*record) // job.install would copy a new one too
	}
	record.On(state.Begin)
	r.settingsOf(n).store(record)
	record.Properties, record.Metadata = state.Of(n.Properties), state.Of(n.Metadata)
	if record.External = j.External; j.External {
		record.ID = n.ExternalID.PythonText()
		record.Reference = state.Of(ir.String(record.ID).SecretIf(n.ExternalID.IsSecret()))
	}
	record.User, record.Uncertain = r.owner(record), j.Have != nil && !j.provider.Local
	r.install(j.parent, j.Step, record)
	do := func(ctx context.Context, resource *provider.Resource) error {
		return r.checker.Check(resource, func() error { return j.provider.Create(ctx, resource) })
	}
	if j.External {
		do = j.provider.Read
	}
	return record.Mark, j.task.callThen(record, do, func(record *state.Record) {
		record.On(state.Match)
		record.Paused = j.Pause()
	})
}

func (j *job) update() error {
	r, n := j.run, j.Node
	wanted, change := r.settingsOf(n).outliving(j.Have, r.state), updateOf(j.Step)
	end := r.turns.take(j.Have.Mark, j.task.withoutSlot)
	record := j.install(r.state.Get(j.Have.Mark), func(record *state.Record) {
		record.On(state.Begin)
		if record.Undoing = collect.Union(record.Undoing, j.Drift.Undo); !j.Drift.Only {
			record.Unfinished, record.Touched = state.Of(n.Properties), j.Diff.Changed
		}
		record.Requires = collect.Union(record.Requires, wanted.requires)
	})
	end()
	var restored ir.Value
	err := j.task.call(record, func(ctx context.Context, resource *provider.Resource) error {
		resource.Properties, resource.Given, resource.Metadata = n.Properties, wanted.given, n.Metadata
		err := r.checker.Check(resource, func() error { return j.provider.Update(ctx, resource, change) })
		for _, e := range record.Attributes.Entries() {
			// The plan has taken these for known, so what it was not told of must not reach what reads them.
			if len(record.Undoing) > 0 && j.survives(e.Key) {
				resource.Attributes = resource.Attributes.With(e.Key, e.Value)
			}
		}
		if err == nil {
			restored, err = j.restored(ctx, record)
		}
		return err
	})
	if err != nil {
		return err
	}
	r.state.Edit(record.Mark, func(record *state.Record) {
		record.On(state.Match)
		wanted.store(record)
		for _, e := range restored.Entries() {
			record.Fetched = state.Of(record.Fetched.With(e.Key, e.Value))
		}
		record.Properties, record.Metadata, record.Paused = state.Of(n.Properties), state.Of(n.Metadata), j.Pause()
		record.Unfinished, record.Touched, record.Undoing = state.Value{}, r.planner.SplitOff(record.Mark), nil
		for _, name := range record.Fetched.Keys() {
			if !j.survives(name) {
				record.Fetched = state.Of(record.Fetched.Without(name))
			}
		}
	})
	return nil
}

// restored returns those of a record's fetched attributes that have changed in part, now that its drift is undone.
func (j *job) restored(ctx context.Context, record *state.Record) (all ir.Value, _ error) {
	for _, e := range record.Fetched.Entries() {
		if restored := types.Restored(record.Type, e.Key, record.Undoing); restored != nil {
			now, _, err := j.run.attribute(ctx, record, e.Key, true)
			if err != nil {
				return all, err
			}
			all = all.With(e.Key, restored(e.Value, now))
		}
	}
	return all, nil
}

// survives reports whether an attribute stays as it is recorded through the job's update.
func (j *job) survives(attribute string) bool {
	return j.Drift.Only || types.Survives(j.Node, attribute, j.Diff.Changed)
}
