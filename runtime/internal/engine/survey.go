package engine

import (
	"errors"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/hotc-project/hotc/internal/types"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime/internal/contract"
	"github.com/hotc-project/hotc/runtime/internal/planner"
	"github.com/hotc-project/hotc/runtime/internal/secret"
	"github.com/hotc-project/hotc/runtime/internal/state"
	"github.com/hotc-project/hotc/runtime/provider"
)

// A survey finds out which resources the cloud still has, and how it has them. It leaves
// attributes as they were applied, as Heat does, so that a second run is empty.
type survey struct {
	*session
	work *scheduler
	// reads is set if properties are read back, and others if hotc did not make the objects.
	reads, others bool
	// secrets gives all that the state has, since someone may have copied any into an object.
	secrets func() *secret.Index

	mu       sync.Mutex
	presence map[string]planner.Presence // by mark, of those that are not simply there
	missing  []*state.Record             // those that were not found, which is no proof yet
	seen     map[string]bool             // the types of which one was found
	found    map[string]planner.Finding  // by mark, of those that are in error or have drifted
	faults   []ir.Diagnostic
}

// survey tells the world what the cloud has, and returns the findings.
func (s *session) survey(work *scheduler, reads bool) []ir.Diagnostic {
	v := s.newSurvey(work, reads)
	for _, record := range s.state.All() {
		if !record.Life.Made() && record.ID != "" && v.isForeign(record) { // it has claimed its name, and may exist
			v.presence[record.Mark] = planner.Foreign
		}
	}
	v.lookAt(slices.DeleteFunc(s.expected(), v.needsNoLook))
	s.world.presence, s.world.found = v.presence, v.found
	return v.faults
}

func (s *session) newSurvey(work *scheduler, reads bool) *survey {
	return &survey{
		session: s, work: work, reads: reads, secrets: sync.OnceValue(s.recordedSecrets),
		presence: map[string]planner.Presence{}, seen: map[string]bool{}, found: map[string]planner.Finding{},
	}
}

func (v *survey) lookAt(records []*state.Record) {
	batches, work := v.batches(records), v.work
	work.each(len(batches), func(i int) bool {
		unseen := v.list(batches[i])
		if len(unseen) == 1 {
			return v.look(unseen[0])
		}
		return work.withoutSlot(func() bool { return work.each(len(unseen), func(i int) bool { return v.look(unseen[i]) }) })
	})
	v.explainMissing()
}

// expected returns the records of the resources that should exist.
func (v *inventory) expected() []*state.Record {
	all := v.state.All()
	went := wentWithServer(all)
	return slices.DeleteFunc(all, func(record *state.Record) bool {
		return record.Stack != nil || !record.Life.Made() || record.Life == state.Deleted || went(record)
	})
}

// needsNoLook settles what the record itself tells.
func (v *survey) needsNoLook(record *state.Record) bool {
	t, known := v.providers(record.Type)
	actor, acts := t.Provider.(contract.DeleteActor)
	switch {
	case acts && (record.Life.Ending() || actor.HasActed(v.resource(record, readOnly{}))):
		v.presence[record.Mark] = planner.Going
	case !known || t.Local:
	case record.ID == "" && (record.Life == state.Deleting || record.Life == state.Yielded):
		v.presence[record.Mark] = planner.Gone
	case v.isForeign(record):
		v.presence[record.Mark] = planner.Foreign
		if (record.Life == state.Deleting || record.Life == state.Yielded) && v.controls.AllowsLoss(record.Address) {
			v.presence[record.Mark] = planner.Gone
		}
	default:
		return false
	}
	return true
}

// batches groups the records that one listing can find.
func (v *survey) batches(records []*state.Record) (batches [][]*state.Record) {
	byType := map[string][]*state.Record{}
	for _, record := range records {
		byType[record.Type] = append(byType[record.Type], record)
	}
	for _, name := range slices.Sorted(maps.Keys(byType)) {
		batches = append(batches, byType[name])
	}
	return batches
}

// list returns the records of a lot that a listing does not settle. It may lag or be
// filtered, so only a read can say that one is gone, or that one whose delete began is whole.
func (v *survey) list(lot []*state.Record) (unseen []*state.Record) {
	observer, ok := providerAs[provider.Observer](v.inventory, lot[0].Type)
	if !ok {
		return lot
	}
	resources := make([]*provider.Resource, len(lot))
	for i, record := range lot {
		resources[i] = v.toObserve(record)
	}
	_ = observer.ObserveAll(v.work.stop, resources) // the reads report a failure that lasts
	for i, record := range lot {
		if resources[i].Observed == nil || record.Life.Ending() {
			unseen = append(unseen, record)
		} else {
			v.note(record, resources[i], nil)
		}
	}
	return unseen
}

// toObserve returns a record's resource, with nothing to read back unless that is wanted.
func (v *survey) toObserve(record *state.Record) *provider.Resource {
	resource := v.resource(record, readOnly{})
	if resource.Created = !v.others; !v.reads || record.External {
		resource.Given = nil
	}
	return resource
}

func (v *survey) look(record *state.Record) bool {
	t, _ := v.providers(record.Type)
	read, resource := t.Read, v.toObserve(record)
	if observer, ok := t.Provider.(provider.Observer); ok {
		read = observer.Observe
	}
	v.note(record, resource, read(v.work.stop, resource))
	return true
}

// note takes in the result of a read.
func (v *survey) note(record *state.Record, read *provider.Resource, err error) {
	v.mu.Lock()
	defer v.mu.Unlock()
	switch {
	case errors.Is(err, provider.ErrGone):
		v.missing = append(v.missing, record)
	case errors.Is(err, provider.ErrGoing):
		v.presence[record.Mark] = planner.Going
	case err != nil:
		v.faults = append(v.faults, failure("read", record.Address, nil, masked(err, read)))
	case v.ownerUnknown(record) && !ir.Equal(read.Attributes, record.Attributes.Value): // this user's namesake of it
		v.missing = append(v.missing, record)
	default:
		v.seen[record.Type] = v.seen[record.Type] || !record.External
		found := planner.Finding{Fault: read.Mask(read.Fault)}
		if seen := read.Observed; seen != nil && !record.Properties.Is(seen.Properties) {
			found.Properties = v.secrets().MarkSecrets(seen.Properties)
		}
		if found.Fault != "" || !found.Properties.IsNull() {
			v.found[record.Mark] = found
		}
	}
}

func (s *session) isForeign(record *state.Record) bool {
	return record.User != "" && record.User != s.config.User
}

// ownerUnknown reports whether a resource belongs to a user, and its record does not say to whom.
func (s *session) ownerUnknown(record *state.Record) bool {
	return record.User == "" && s.owner(record) != ""
}

// owner returns the user that a resource would belong to if this run made it, or "" for the project.
func (s *session) owner(record *state.Record) string {
	if ofUser := types.Of(record.Type).OfUser; ofUser != nil && !record.External && ofUser(record.Properties.Value) {
		return s.config.User
	}
	return ""
}

// explainMissing decides what it means that resources were not found. A service answers 404
// to those whom its policy shuts out, too, so that is proof only to one who could have seen them.
func (v *survey) explainMissing() {
	lacking := v.lackingRoles()
	for _, record := range state.Sort(v.missing) {
		v.presence[record.Mark] = planner.Gone
		switch flag := planner.AllowFlag(record.Address); {
		case v.controls.AllowsLoss(record.Address):
		case v.ownerUnknown(record) && !record.Life.Ending():
			v.presence[record.Mark] = planner.Foreign
			v.faults = append(v.faults, ir.Warningf(planner.RuleNotVisible, ir.Span{}, "%q is not this user's, and is taken to be another's", record.Address).
				Helpf("if it was deleted, pass %s", flag))
		case len(lacking) > 0 && !v.seen[record.Type]:
			v.presence[record.Mark] = planner.Present
			v.faults = append(v.faults, notVisible(record, "is not found", lacking))
		}
	}
	// To resume or to discard an unfinished create is to search for it.
	for _, record := range resourcesOf(v.state) {
		t, _ := v.providers(record.Type)
		if len(lacking) > 0 && !record.Life.Made() && !record.NeverMade() && !t.Local && !v.seen[record.Type] && !v.controls.AllowsLoss(record.Address) {
			v.faults = append(v.faults, notVisible(record, "may have been made by a run that did not finish", lacking))
		}
	}
}

func notVisible(record *state.Record, fact string, lacking []string) ir.Diagnostic {
	return ir.Errorf(planner.RuleNotVisible, ir.Span{}, "%q %s, but this login may not be able to see it: it lacks the role %s", record.Address, fact, strings.Join(lacking, ", ")).
		Helpf("run this with the roles that the stack was applied with; or, if you know that it does not exist, pass %s", planner.AllowFlag(record.Address))
}

// lackingRoles returns the roles that the stack was last applied with, and that this login lacks.
func (v *survey) lackingRoles() []string {
	has := func(role string) bool {
		return slices.ContainsFunc(v.config.Roles, func(own string) bool { return strings.EqualFold(own, role) })
	}
	root := v.state.Get(state.Root)
	switch {
	case root == nil || len(v.config.Roles) == 0 || has("admin"):
		return nil
	case root.Stack.Roles != nil:
		return slices.DeleteFunc(slices.Clone(root.Stack.Roles), has)
	case has("member") || has("_member_"): // a state of format 1 names none
		return nil
	}
	return []string{"member"}
}
