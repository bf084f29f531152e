package engine

import (
	"errors"
	"sync"

	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime"
	"github.com/hotc-project/hotc/runtime/internal/contract"
	"github.com/hotc-project/hotc/runtime/internal/planner"
	"github.com/hotc-project/hotc/runtime/internal/secret"
	"github.com/hotc-project/hotc/runtime/internal/state"
	"github.com/hotc-project/hotc/runtime/provider"
)

// An importer reads the objects of a request's imports. It reads one again only
// when the node has other properties, as once those that were unknown are known.
type importer struct {
	*session

	readings sync.Map             // *reading, by address
	secrets  func() *secret.Index // someone may have copied any into an object
}

func (s *session) newImporter() *importer {
	return &importer{session: s, secrets: sync.OnceValue(s.recordedSecrets)}
}

// A reading is what the cloud had of an object.
type reading struct {
	entry                runtime.Import
	properties, metadata ir.Value // of the node

	record   *state.Record
	observed provider.Observation
	fault    *ir.Diagnostic
}

func (m *importer) last(address ir.Address) *reading {
	last, _ := m.readings.Load(address)
	r, _ := last.(*reading)
	return r
}

func (m *importer) Import(n *ir.Node, entry runtime.Import) (*state.Record, *ir.Diagnostic) {
	last := m.last(n.Address)
	if last != nil && last.properties.IsKnown() && last.metadata.IsKnown() && ir.Equal(last.properties, n.Properties) && ir.Equal(last.metadata, n.Metadata) {
		return last.record, last.fault
	}
	t, _ := m.providers(n.Type)
	record := planner.NewRecord(&state.Record{Name: m.name}, n.Address, n.Type)
	if last != nil {
		record.Mark, record.Name, record.Data = last.record.Mark, last.record.Name, last.record.Data
	}
	record.ID, record.Imported, record.Given, record.DeletionPolicy = entry.ID, entry.ID, givenBy(n), policyOf(n)
	record.Properties, record.Metadata = state.Of(n.Properties), state.Of(n.Metadata)
	r := &reading{entry: entry, properties: n.Properties, metadata: n.Metadata, record: record}
	r.fault = m.read(t, r)
	record.Life, record.User = state.Ready, m.owner(record)
	m.readings.Store(n.Address, r)
	return record, r.fault
}

// read fills a reading in, or says why it cannot.
func (m *importer) read(t contract.Type, r *reading) *ir.Diagnostic {
	record := r.record
	observer, observes := t.Provider.(provider.Observer)
	if !observes {
		return new(planner.Unimportable(r.entry, "a resource of the type %s has no object in the cloud that hotc can read", record.Type).
			Helpf("take the import out, and hotc makes it; to keep what Heat has generated, take the stack over with --from-heat"))
	}
	if t.Local && !r.properties.IsKnown() { // there is no cloud to ask, and the apply sets it up
		return nil
	}
	resource := m.resource(record, readOnly{})
	resource.Properties = withStandIns(r.properties)
	switch err := observer.Observe(m.world.ctx, resource); {
	case errors.Is(err, provider.ErrGone):
		return new(planner.Unimportable(r.entry, "the cloud shows this login no such %s", record.Type).
			Helpf("give the id of an object of that type; a link must be between the two ends that the template gives it"))
	case err != nil:
		return new(planner.Unimportable(r.entry, "%v", masked(err, resource)).Helpf("mend the cause, or take the import out"))
	}
	r.observed = *resource.Observed
	secrets, properties := m.secrets().With(secret.In(r.properties, r.metadata)), r.properties
	for _, name := range planner.Compare(r.observed.Properties, resource.Properties).Changed {
		properties = properties.With(name, secrets.MarkSecrets(r.observed.Properties.Get(name)))
	}
	record.Properties = state.Of(properties)
	m.resultOf(resource)(record)
	return nil
}

// withStandIns puts an id that nothing has in the place of each unknown. If the
// provider gives that back, it cannot read the property, or else the cloud's value shows.
func withStandIns(v ir.Value) ir.Value {
	switch {
	case v.IsHole():
		return ir.String("00000000-0000-4000-8000-000000000000").SecretIf(v.IsSecret())
	case v.IsKnown():
		return v
	}
	return v.MapChildren(withStandIns)
}

// takeIn puts the record of an import in the state, as the cloud has it. The step then goes on as for any other.
func (j *job) takeIn() {
	if r := j.run; j.Have != nil && r.state.Get(j.Have.Mark) == nil {
		r.begin()
		j.install(j.Have, r.settingsOf(j.Node).store)
		r.flush()
	}
}
