package engine

import (
	"context"
	"errors"
	"slices"

	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/ir/catalog"
	"github.com/hotc-project/hotc/runtime"
	"github.com/hotc-project/hotc/runtime/internal/provider"
	"github.com/hotc-project/hotc/runtime/internal/secret"
	"github.com/hotc-project/hotc/runtime/internal/state"
)

// converge makes one resource match its node.
func (r *run) converge(f frame, n *ir.Node) bool {
	t, ok := r.providers(n.Type)
	if !ok {
		return r.diagnose(ir.Errorf("unsupported", n.Resource.TypeSpan, "the %s backend does not run %s", r.config.Support.Name, n.Type).
			Helpf("use --backend heat, which runs every type that the cloud has"))
	}
	s := r.decide(f.mark, n, t)
	if s == nil {
		return false
	}
	mark, err := r.take(f.mark, s)
	if errors.Is(err, provider.ErrReplace) && s.Action == runtime.Update {
		s.Action, s.have = runtime.Replace, r.state.Get(mark)
		mark, err = r.take(f.mark, s)
	}
	if err != nil {
		return false
	}
	r.claims.set(n.Address, claim{mark: mark, node: n, action: s.Action, possible: s.Possible, changed: s.diff.Changed})
	record := r.state.Get(mark)
	r.vault.learn(record.Attributes.Value, record.Reference.Value)
	s.Temporary = n.Type == catalog.TemporaryServer && !isRetired(record) && !isRetained(record)
	if n.Exists == ir.Maybe { // only in a preview
		r.changedIfAtAll(s)
	} else {
		r.changed(s.Change)
	}
	return r.passPause(n, mark)
}

// errRefused means that a step was not allowed, and that the user has been told why.
var errRefused = errors.New("refused")

// take takes the step, and returns the mark of the node's record.
func (r *run) take(parent string, s *step) (mark string, err error) {
	if s.Action == runtime.Keep {
		r.keep(s)
		return s.have.Mark, nil
	}
	if !r.allowed(s) {
		return "", errRefused
	}
	r.begin()
	t := r.start(s.Change, s.node)
	if s.Action == runtime.Update {
		mark, err = s.have.Mark, r.update(t, s)
		if errors.Is(err, provider.ErrReplace) {
			t.emit(runtime.Failed, "it must be replaced instead")
			return mark, err
		}
	} else {
		mark, err = r.create(t, parent, s)
	}
	t.end(mark, err)
	return mark, err
}

// settled returns the settings for a record whose resource now matches its node.
// It still requires what it did of replaced resources, which orders their deletion.
func (r *run) settled(s *step) settings {
	wanted := r.settingsOf(s.node)
	for _, mark := range s.have.Requires {
		if _, found := slices.BinarySearch(wanted.requires, mark); !found {
			if old := r.state.Get(mark); old != nil && old.Obsolete {
				wanted.requires = union(wanted.requires, []string{mark})
			}
		}
	}
	return wanted
}

func (r *run) keep(s *step) {
	n, wanted := s.node, r.settled(s)
	if wanted.match(s.have) && identical(s.have.Properties.Value, n.Properties) && identical(s.have.Metadata.Value, n.Metadata) {
		return
	}
	r.state.Edit(s.have.Mark, func(record *state.Record) {
		wanted.store(record)
		record.Properties, record.Metadata = state.Of(n.Properties), state.Of(n.Metadata)
		secrets := secret.In(n.Properties) // a parameter may have been made hidden
		for _, v := range []*state.Value{&record.Attributes, &record.Fetched, &record.Data} {
			v.Value = secrets.Taint(v.Value)
		}
	})
}

func (r *run) create(t *task, parent string, s *step) (mark string, err error) {
	if s.discard {
		if err := r.erase(t, s.have); err != nil {
			return s.have.Mark, err
		}
	}
	record := r.intendCreate(parent, s)
	if old := r.state.Get(record.Replaces); old != nil {
		if err := r.prepare(t, old); err != nil {
			return record.Mark, err
		}
	}
	err = t.call(s.provider, record.Mark, func(ctx context.Context, resource *provider.Resource) error {
		if record.External {
			return s.provider.Read(ctx, resource)
		}
		return s.provider.Create(ctx, resource)
	})
	if err == nil {
		r.state.Edit(record.Mark, func(record *state.Record) {
			record.Created, record.Condition, record.Paused = true, runtime.Complete, hookIn(record.Hooks, postCreate)
		})
	}
	return record.Mark, err
}

// intendCreate puts the new record in the old one's place, in one step.
func (r *run) intendCreate(parent string, s *step) *state.Record {
	n, record := s.node, r.newRecord(parent, s.node, s.provider.NameLimit)
	if s.resume {
		*record = *s.have
		record.Uncertain, record.Reason = !s.provider.Local, ""
	}
	r.settingsOf(n).store(record)
	record.Properties, record.Metadata = state.Of(n.Properties), state.Of(n.Metadata)
	if !n.ExternalID.IsNull() {
		record.External, record.ID = true, n.ExternalID.PythonText()
		record.Reference = state.Of(ir.String(record.ID).SecretIf(n.ExternalID.IsSecret()))
	}
	if s.have == nil || s.resume {
		r.state.Put(record)
		return record
	}
	old := *r.state.Get(s.have.Mark)
	old.Obsolete, old.Hooks, record.Replaces = true, n.Hooks, old.Mark
	if s.discard {
		old.Hooks, record.Replaces = nil, old.Replaces
	}
	if old.Stack == nil {
		r.claims.replaced.Store(old.Mark, true)
	}
	r.state.Put(&old, record)
	// An unfinished create stays for the sweep to delete again, in case its request lands late.
	if t, _ := r.providers(old.Type); s.discard && (old.Created || t.Local) {
		r.state.Drop(old.Mark)
	}
	return record
}

func (r *run) prepare(t *task, old *state.Record) error {
	oldType, _ := r.providers(old.Type)
	preparer, ok := oldType.Provider.(provider.Preparer)
	if _, gone := r.gone.Load(old.Mark); !ok || gone || old.External || old.Retired || old.Stack != nil {
		return nil
	}
	if r.inUse(old, t.node) && !handsOver(old, t.node) {
		return nil
	}
	r.state.Edit(old.Mark, func(record *state.Record) { record.Prepared = true })
	if isServer(old.Type) && !r.preview {
		if err := r.evacuate(t.node, r.tenants()[old.ID]); err != nil {
			return err
		}
	}
	return t.call(oldType, old.Mark, func(ctx context.Context, resource *provider.Resource) error {
		resource.Successor = t.node.Properties
		return preparer.PrepareForReplace(ctx, resource)
	})
}

func (r *run) update(t *task, s *step) error {
	n, wanted := s.node, r.settled(s)
	r.state.Edit(s.have.Mark, func(record *state.Record) {
		record.Condition, record.Reason = runtime.Incomplete, ""
		record.Unfinished, record.Touched = state.Of(n.Properties), s.diff.Changed
		record.Requires = union(record.Requires, wanted.requires)
	})
	err := t.call(s.provider, s.have.Mark, func(ctx context.Context, resource *provider.Resource) error {
		resource.Properties, resource.Given, resource.Metadata = n.Properties, wanted.given, n.Metadata
		return s.provider.Update(ctx, resource, s.diff)
	})
	r.state.Edit(s.have.Mark, func(record *state.Record) {
		switch {
		case errors.Is(err, provider.ErrReplace):
			record.Condition, record.Unfinished, record.Touched = s.have.Condition, s.have.Unfinished, s.have.Touched
		case err == nil:
			wanted.store(record)
			record.Condition, record.Paused = runtime.Complete, hookIn(record.Hooks, postUpdate)
			record.Properties, record.Metadata = state.Of(n.Properties), state.Of(n.Metadata)
			record.Unfinished, record.Touched = state.Value{}, nil
			for _, name := range record.Fetched.Keys() {
				if !survives(n.Schema, n.Type, name, s.diff.Changed) {
					record.Fetched = state.Of(record.Fetched.Without(name))
				}
			}
		}
	})
	return err
}
