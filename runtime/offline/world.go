package offline

import (
	"slices"
	"strings"

	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/types"
	"github.com/hotc-project/hotc/internal/types/heat"
	"github.com/hotc-project/hotc/internal/types/trait"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime"
	"github.com/hotc-project/hotc/runtime/internal/lookup"
	"github.com/hotc-project/hotc/runtime/internal/planner"
	"github.com/hotc-project/hotc/runtime/internal/software"
	"github.com/hotc-project/hotc/runtime/internal/state"
)

// A world answers the planner for a cloud that has all of a stack, as it was applied, and nothing else.
type world struct {
	*Cloud
	*stack

	byHeat bool
}

func (*world) Presence(*state.Record) planner.Presence { return planner.Present }

func (*world) ID(string, string) (string, error) { return "", nil }

func (*world) Taken(*ir.Node) (bool, error) { return false, nil }

func (*world) Attribute(n *ir.Node, have *state.Record, name string) (ir.Value, error) {
	return attribute(n, have, name), nil
}

func (w *world) HasDeleteAction(have *state.Record) bool {
	hasDelete := func(v ir.Value) bool { return heat.ListsAction(v, "DELETE") }
	return software.IsDeployment(have.Type) &&
		(hasDelete(have.Properties.Value) || slices.ContainsFunc(w.config(have.Properties.Value).Get("configs").Items(), hasDelete))
}

// config returns the properties of the config that a deployment names, if the stack has that.
func (w *world) config(deployment ir.Value) ir.Value {
	if record := w.records.Find(deployment.Get("config").Text()); record != nil {
		return record.Properties.Value
	}
	return ir.Null()
}

// Import takes the object to be as the template has it.
func (*world) Import(n *ir.Node, entry runtime.Import) (*state.Record, *ir.Diagnostic) {
	record := planner.NewRecord(&state.Record{}, n.Address, n.Type)
	record.ID, record.Imported, record.Life, record.DeletionPolicy = entry.ID, entry.ID, state.Ready, n.DeletionPolicy
	record.Properties, record.Metadata = state.Of(n.Properties), state.Of(n.Metadata)
	return record, nil
}

func (w *world) Differences(n *ir.Node, have *state.Record) planner.Difference {
	if have.Imported != "" {
		return planner.Differences(n, have)
	}
	d := planner.Compare(have.Properties.Value, n.Properties)
	d.Metadata, d.OldMetadata = ir.Compare(have.Metadata.Value, n.Metadata).Not(), have.Metadata.Value
	d.Doubtful = collect.Where(d.Changed, func(name string) bool {
		isName := slices.ContainsFunc(types.Of(n.Type).Names, func(other trait.Name) bool { return other.Property == name })
		return !w.differs(typeOf(n.Schema.Field(name)), isName, d.Before.Get(name), d.After.Get(name))
	})
	return d
}

func typeOf(field *ir.Field) *ir.Type {
	if field == nil {
		return nil
	}
	return field.Type
}

// differs reports whether two values of a type, which may be nil, are sure to. isName says that they name objects.
func (w *world) differs(t *ir.Type, isName bool, a, b ir.Value) bool {
	if t == nil {
		t = ir.AnyType.Plain()
	}
	isName = isName || t.Identifies != ""
	switch {
	case a.IsHole() || b.IsHole():
		return isEdited(a, b)
	case a.Kind() == ir.ListKind && b.Kind() == ir.ListKind:
		return !slices.EqualFunc(a.Items(), b.Items(), func(x, y ir.Value) bool { return !w.differs(t.Elem, isName, x, y) })
	case a.Kind() == ir.MapKind && b.Kind() == ir.MapKind:
		return a.Len() != b.Len() || slices.ContainsFunc(a.Entries(), func(e ir.Entry) bool {
			other, has := b.Lookup(e.Key)
			return !has || w.differs(typeOf(t.Field(e.Key)), false, e.Value, other)
		})
	case isName && a.Text() != "" && b.Text() != "" && w.formOf(a.Text()) != w.formOf(b.Text()):
		return false // only the cloud knows whether they are one object
	}
	return !ir.Equal(a, b)
}

// isEdited reports whether two texts have the same unknown parts, and different text around them.
func isEdited(a, b ir.Value) bool {
	return !ir.Equal(a, b) && slices.EqualFunc(collect.Where(a.Parts(), ir.Value.IsHole), collect.Where(b.Parts(), ir.Value.IsHole), ir.Equal)
}

// A form is a way to name an object.
type form uint8

const (
	byName form = iota
	byID
	byReference
)

func (w *world) formOf(text string) form {
	switch _, isMadeUp := w.madeUp[text]; {
	case isMadeUp:
		return byReference
	case strings.Trim(text, "0123456789") == "", lookup.IsUUID(text):
		return byID // a flavor's may be a number
	}
	return byName
}

func (w *world) Amend(n *ir.Node, _ *state.Record, d planner.Difference, decided planner.Decided) planner.Difference {
	change := trait.Change{Before: d.Before, After: d.After, Changed: d.Changed}
	if inPlace := types.Of(n.Type).InPlace; !w.byHeat && inPlace != nil && inPlace(change) {
		d.Replace = nil
	}
	if !software.IsDeployment(n.Type) || !change.Has("input_values") && !change.Has("config") {
		return d
	}
	config := w.config(d.After)
	if step := decided(d.After.Get("config").Referent()); step != nil {
		config = step.Node.Properties
	}
	if software.AsksForReplacement(w.config(d.Before).Get("inputs"), config.Get("inputs"), d.Before, d.After) {
		d.Replace = append(slices.Clip(d.Replace), "input_values")
	}
	return d
}
