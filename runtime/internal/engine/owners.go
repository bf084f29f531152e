package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime"
	"github.com/hotc-project/hotc/runtime/internal/cloud"
	"github.com/hotc-project/hotc/runtime/internal/lookup"
	"github.com/hotc-project/hotc/runtime/internal/planner"
	"github.com/hotc-project/hotc/runtime/internal/state"
	"github.com/hotc-project/hotc/runtime/internal/store"
	"github.com/hotc-project/hotc/runtime/internal/takeover"
)

// An object with two owners is deleted by the first that lets go of it. So an import looks through
// the states of the project's other stacks, and through Heat. A mark on the object does not
// settle it: one that was retained keeps its mark, and one that was imported has none.

// owners has what the stacks whose states are at hand have.
type owners struct {
	byObject map[string]owner
	byMark   map[string]owner
	closed   []string // the stacks whose states cannot be read
}

type owner struct {
	stack string
	*state.Record
}

func (o *owners) add(stack string, records ...*state.Record) {
	for _, record := range records {
		if record.Stack != nil || record.External {
			continue
		}
		if o.byMark[record.Mark] = (owner{stack, record}); record.ID != "" {
			o.byObject[planner.ObjectKey(record)] = owner{stack, record}
		}
	}
}

// of returns the record that has an object. A copy, such as a cloned volume, may have the mark of its original.
func (o *owners) of(r *reading) (owner, bool) {
	if found, ok := o.byObject[planner.ObjectKey(r.record)]; ok {
		return found, true
	}
	found, ok := o.byMark[r.observed.Mark]
	return found, ok && (found.Type != r.record.Type || !found.Life.Made())
}

func (s *session) findOwners(ctx context.Context) (*owners, error) {
	o := &owners{byObject: map[string]owner{}, byMark: map[string]owner{}}
	o.add(s.name, slices.DeleteFunc(s.state.All(), func(record *state.Record) bool { return s.world.Presence(record) == planner.Gone })...)
	for i, home := range append([]store.Store{s.config.Store}, s.config.OtherStores...) {
		names, err := home.Stacks(ctx)
		if i > 0 {
			err = lookup.UnlessClosed(cloud.ObjectStore, err)
		}
		if err != nil {
			return nil, fmt.Errorf("cannot list the stacks that may own what is imported: %w", err)
		}
		for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
			if i == 0 && name == s.name || runtime.CheckName(name) != nil {
				continue
			}
			at := s.config.location(name)
			at.Store = home
			if other, err := state.Read(ctx, at); err == nil {
				o.add(name, other.All()...)
			} else if !errors.Is(err, state.ErrElsewhere) {
				o.closed = append(o.closed, name)
			}
		}
	}
	return o, nil
}

// checkOwners refuses the imports of objects that are another's.
func (m *importer) checkOwners(ctx context.Context, plan *planner.Plan) error {
	var readings []*reading
	for _, step := range plan.Steps {
		if r := m.last(step.Address); r != nil && r.fault == nil {
			readings = append(readings, r)
		}
	}
	if len(readings) == 0 {
		return nil
	}
	o, err := m.findOwners(ctx)
	inHeat := map[string]takeover.Holding{}
	if err == nil && m.config.Heat != nil {
		records := make([]*state.Record, len(readings))
		for i, r := range readings {
			records[i] = r.record
		}
		inHeat, err = m.config.Heat.Holdings(ctx, records)
	}
	if err != nil {
		return err
	}
	for _, r := range readings {
		plan.Add(m.ownerFaults(r, o, inHeat[r.record.Mark])...)
		o.add(m.name, r.record)
	}
	return nil
}

func (m *importer) ownerFaults(r *reading, o *owners, heat takeover.Holding) []ir.Diagnostic {
	var d ir.Diagnostic
	switch found, owned := o.of(r); {
	case r.observed.Project != "" && r.observed.Project != m.config.Project:
		d = planner.Unimportable(r.entry, "it belongs to another project").Helpf("refer to it with external_id, or by its id in a property")
	case owned && found.stack == m.name && m.state.Get(found.Mark) == nil:
		d = planner.Unimportable(r.entry, "it is imported as %q too", found.Address).Helpf("take one of the two imports out")
	case owned && found.stack == m.name:
		d = planner.Unimportable(r.entry, "the stack has it already, as %q", found.Address).Helpf("to give it another address, use a move")
	case owned:
		d = planner.Unimportable(r.entry, "stack %q owns it, as %q", found.stack, found.Address).
			Helpf("have that stack let go of it first: apply it with deletion_policy: Retain, and then without the resource")
	case heat.Stack != "" && !heat.Retained:
		d = planner.Unimportable(r.entry, "Heat's stack %q owns it, as %q", heat.Stack, heat.Address).
			Helpf("give it deletion_policy: Retain there first; or take that whole stack over, with --from-heat")
		d.Effect = "Heat would delete it with that stack"
	case heat.Stack != "":
		d = ir.Warningf(planner.RuleImport, r.entry.Span, "Heat's stack %q still has the object of %q, as %q, and retains it", heat.Stack, r.entry.Address, heat.Address).
			Helpf("take it out of that stack, so that the two do not undo each other's updates")
	case r.observed.Mark == "" && len(o.closed) > 0: // what a stack has imported or taken over has no mark
		d = ir.Warningf(planner.RuleImport, r.entry.Span, "cannot tell whether stack %q owns the object of %q, since its state cannot be read", o.closed[0], r.entry.Address).
			Helpf("look for the id in `hotc status --stack %s`, with that stack's key, and in any other stack whose status is unknown", o.closed[0])
	case r.observed.Mark == "" || o.byMark[r.observed.Mark].Record != nil:
		return nil
	case len(o.closed) > 0:
		d = planner.Unimportable(r.entry, "a stack has made it, which may be %q, whose state cannot be read", o.closed[0]).
			Helpf("if no stack has it any more, take the mark %s out of its description, tags or metadata", r.observed.Mark)
	default:
		d = ir.Warningf(planner.RuleImport, r.entry.Span, "the object of %q was made by hotc, and no stack whose state is at hand has it", r.entry.Address).
			Helpf("that is as it should be if it was retained; if a stack with another --state-dir still has it, let go of it there first")
	}
	return []ir.Diagnostic{d}
}
