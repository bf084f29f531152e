package engine

import (
	"context"
	"fmt"
	"slices"

	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/types"
	"github.com/hotc-project/hotc/internal/types/trait"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime/internal/contract"
	"github.com/hotc-project/hotc/runtime/internal/planner"
	"github.com/hotc-project/hotc/runtime/internal/secret"
	"github.com/hotc-project/hotc/runtime/internal/state"
	"github.com/hotc-project/hotc/runtime/provider"
)

// A world answers the planner from the state, the survey and the providers.
type world struct {
	*inventory

	ctx      context.Context //nolint:containedctx // of the phase under way; the planner takes none
	names    contract.Names  // may be nil
	presence map[string]planner.Presence
	found    map[string]planner.Finding
}

func (w *world) Presence(have *state.Record) planner.Presence { return w.presence[have.Mark] }

func (*world) Differences(n *ir.Node, have *state.Record) planner.Difference {
	return planner.Differences(n, have)
}

func (w *world) Amend(n *ir.Node, have *state.Record, d planner.Difference, decided planner.Decided) planner.Difference {
	if inPlace := types.Of(n.Type).InPlace; inPlace != nil && inPlace(trait.Change{Before: d.Before, After: d.After, Changed: d.Changed}) {
		d.Replace = nil
	}
	own, ok := providerAs[provider.Planner](w.inventory, n.Type)
	if !ok {
		return d
	}
	c := changeOf(have, d)
	c.Referent = func(reference ir.Value) ir.Value {
		if s := decided(reference.Referent()); s != nil {
			return s.Node.Properties
		}
		return ir.Null()
	}
	c = own.Plan(w.wanted(n, have), c)
	d.Changed, d.Replace = c.Changed, c.Replace
	return d
}

func changeOf(have *state.Record, d planner.Difference) provider.Change {
	return provider.Change{
		Before: have.Properties.Value, Unfinished: have.Unfinished.Value,
		Changed: slices.Clone(d.Changed), Replace: slices.Clone(d.Replace), Metadata: d.Metadata != ir.No,
	}
}

// updateOf is the whole change that a step makes: what the template asks for, and the drift to undo.
func updateOf(s *planner.Step) provider.Change {
	c := changeOf(s.Have, *s.Diff)
	c.Changed, c.Observed = collect.Union(c.Changed, s.Drift.Undo), s.Drift.Properties
	if c.Unfinished.IsNull() && len(s.Have.Undoing) > 0 {
		c.Unfinished = c.Before
	}
	return c
}

// wanted returns a resource as its node would have it.
func (w *world) wanted(n *ir.Node, have *state.Record) *provider.Resource {
	resource := w.resource(have, readOnly{})
	resource.Properties, resource.Metadata = n.Properties, n.Metadata
	return resource
}

func (w *world) Attribute(n *ir.Node, have *state.Record, name string) (ir.Value, error) {
	if t, _ := w.providers(have.Type); t.Local && !have.Properties.IsKnown() { // an import that the apply sets up
		return planner.Unknown(n, name), nil
	}
	value, _, err := w.attribute(w.ctx, have, name, false)
	return value, err
}

func (w *world) HasDeleteAction(have *state.Record) bool { return w.actionServer(have) != "" }

func (w *world) ID(kind, name string) (string, error) {
	if w.names == nil {
		return "", nil
	}
	id, err := w.names.ID(w.ctx, kind, name)
	if err != nil { // the name may be a secret
		err = maskedError{"cannot tell whether a name and an id are of one object: " + secret.Set{name}.Mask(err.Error()), err}
	}
	return id, err
}

func (w *world) Taken(n *ir.Node) (bool, error) {
	if w.names == nil {
		return false, nil
	}
	taken, err := w.names.Taken(w.ctx, n.Type, n.Properties)
	if err != nil {
		err = fmt.Errorf("cannot tell whether the name of %q is free: %w", n.Address, maskedError{secret.In(n.Properties).Mask(err.Error()), err})
	}
	return taken, err
}
