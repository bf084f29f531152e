package engine

import (
	"errors"
	"maps"
	"slices"

	"github.com/hotc-project/hotc/runtime/internal/provider"
	"github.com/hotc-project/hotc/runtime/internal/state"
)

// refresh finds the resources that were deleted behind hotc's back. It leaves
// attributes as they were applied, as Heat does, so that a second run is empty.
func (r *run) refresh() bool {
	lots := r.lots(r.inCloud())
	return r.schedule(make(graph, len(lots)), func(i int) bool {
		unseen := r.survey(lots[i])
		if len(unseen) == 1 {
			return r.look(unseen[0])
		}
		return r.aside(func() bool {
			return r.schedule(make(graph, len(unseen)), func(i int) bool { return r.look(unseen[i]) })
		})
	})
}

// lots groups the records that one request can find.
func (r *run) lots(records []*state.Record) (lots [][]*state.Record) {
	byType := map[string][]*state.Record{}
	for _, record := range records {
		byType[record.Type] = append(byType[record.Type], record)
	}
	for _, name := range slices.Sorted(maps.Keys(byType)) {
		size := 1
		if r.surveyor(name) != nil {
			size = provider.SurveySize
		}
		lots = slices.AppendSeq(lots, slices.Chunk(byType[name], size))
	}
	return lots
}

func (r *run) surveyor(typeName string) provider.Surveyor {
	t, _ := r.providers(typeName)
	surveyor, _ := t.Provider.(provider.Surveyor)
	return surveyor
}

// survey returns the records of a lot that a listing does not show. A listing
// may lag or be filtered, so only a read can say that one of them is gone.
func (r *run) survey(lot []*state.Record) []*state.Record {
	surveyor := r.surveyor(lot[0].Type)
	if surveyor == nil {
		return lot
	}
	resources := make([]*provider.Resource, len(lot))
	for i, record := range lot {
		resources[i] = r.resource(record, readOnly{})
	}
	ids, _ := surveyor.Survey(r.stop, resources) // the reads report a failure that lasts
	return slices.DeleteFunc(lot, func(record *state.Record) bool { return slices.Contains(ids, record.ID) })
}

// look reads one resource, and notes if it is gone.
func (r *run) look(record *state.Record) bool {
	t, _ := r.providers(record.Type)
	resource := r.resource(record, readOnly{})
	switch err := t.Read(r.stop, resource); {
	case errors.Is(err, provider.ErrGone):
		r.gone.Store(record.Mark, true)
	case err != nil:
		return r.stop.Err() == nil && r.diagnose(failure("read", record.Address, nil, masked(err, resource)))
	}
	return true
}

// inCloud returns the records of the resources that should exist outside the state.
func (r *run) inCloud() []*state.Record {
	all := r.state.All()
	went := wentWithServer(all)
	return slices.DeleteFunc(all, func(record *state.Record) bool {
		if record.Stack != nil || !record.Created || record.Deleting || went(record) {
			return true
		}
		t, ok := r.providers(record.Type)
		return !ok || t.Local
	})
}

// removeDuplicates deletes what a create that was sent twice has left.
func (r *run) removeDuplicates() bool {
	if r.preview {
		return true
	}
	suspects := slices.DeleteFunc(r.inCloud(), func(record *state.Record) bool { return !record.Uncertain || record.Obsolete })
	return r.schedule(make(graph, len(suspects)), func(i int) bool {
		record := suspects[i]
		t, _ := r.providers(record.Type)
		if d, ok := t.Provider.(provider.Deduplicator); ok {
			quiet := &task{run: r, quiet: true}
			if err := quiet.call(t, record.Mark, d.RemoveDuplicates); err != nil {
				return r.stop.Err() == nil && r.diagnose(failure("remove the duplicates of", record.Address, nil, err))
			}
			r.state.Edit(record.Mark, func(record *state.Record) { record.Uncertain = false })
		}
		return true
	})
}
