package planner

import (
	"slices"

	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/inspect"
	"github.com/hotc-project/hotc/ir"
)

// A delta is one place at which two values differ, with both sides as they are.
type delta struct {
	path          []ir.Value
	before, after *ir.Value // nil if absent
	oldIndex      *int      // of an item that has moved
	drift         bool
}

// deltas returns the deepest places at which two values differ. t is their type, or
// nil. Of a key that a type has, null means that it is absent.
func deltas(path []ir.Value, t *ir.Type, before, after ir.Value) []delta {
	return comparison{}.deltas(path, t, before, after)
}

// driftDeltas is deltas from a property as the cloud has it.
func driftDeltas(name string, t *ir.Type, found, wanted ir.Value) []delta {
	return comparison{ofDrift: true}.deltas([]ir.Value{ir.String(name)}, t, found.Get(name), wanted.Get(name))
}

type comparison struct{ ofDrift bool }

func (c comparison) deltas(path []ir.Value, t *ir.Type, before, after ir.Value) []delta {
	switch isOpen := before.Kind() == after.Kind() && !before.IsWhollySecret() && !after.IsWhollySecret(); {
	case differs(before, after) == ir.No:
		return nil
	case isOpen && after.Kind() == ir.MapKind:
		return c.mapDeltas(path, t, before, after)
	case isOpen && after.Kind() == ir.ListKind:
		return c.listDeltas(path, elemOf(t), before.Items(), after.Items())
	// The first rule of a list is one entry, as the second is.
	case before.IsNull() && after.Kind() == ir.ListKind && after.Len() > 0 && !after.IsWhollySecret():
		return c.listDeltas(path, elemOf(t), nil, after.Items())
	case after.IsNull() && before.Kind() == ir.ListKind && before.Len() > 0 && !before.IsWhollySecret():
		return c.listDeltas(path, elemOf(t), before.Items(), nil)
	}
	// What a secret takes the place of may be its old value, from before it was hidden.
	d := delta{path: path, before: side(t, before.SecretIf(after.IsSecret())), after: side(t, after)}
	if before.IsNull() {
		d.before = nil
	}
	if after.IsNull() {
		d.after = nil
	}
	return []delta{d}
}

func (c comparison) mapDeltas(path []ir.Value, t *ir.Type, before, after ir.Value) (found []delta) {
	for _, key := range collect.Union(before.Keys(), after.Keys()) {
		at, field := below(path, ir.String(key)), t.Field(key)
		old, was := before.Lookup(key)
		now, is := after.Lookup(key)
		switch {
		case field != nil:
			found = append(found, c.deltas(at, field.Type, old, now)...)
		case !was:
			found = append(found, delta{path: at, after: &now})
		case !is:
			found = append(found, delta{path: at, before: &old})
		default:
			found = append(found, c.deltas(at, nil, old, now)...)
		}
	}
	return found
}

func (c comparison) listDeltas(path []ir.Value, t *ir.Type, before, after []ir.Value) (found []delta) {
	at := func(i int) []ir.Value { return below(path, ir.Int(int64(i))) }
	was := matchItems(before, after)
	if c.ofDrift {
		unpair(was, before, after)
	}
	stays, kept := inOrder(was), make([]bool, len(before))
	for _, i := range was {
		if i >= 0 {
			kept[i] = true
		}
	}
	for i, item := range before {
		if !kept[i] {
			found = append(found, delta{path: at(i), before: side(t, item)})
		}
	}
	for j, i := range was {
		if i < 0 {
			found = append(found, delta{path: at(j), after: side(t, after[j])})
			continue
		}
		if !stays[j] {
			found = append(found, delta{path: at(j), before: side(t, before[i].SecretIf(after[j].IsSecret())), after: side(t, after[j]), oldIndex: &i})
		}
		found = append(found, c.deltas(at(j), t, before[i], after[j])...)
	}
	return found
}

func below(path []ir.Value, part ir.Value) []ir.Value { return append(slices.Clip(path), part) }

func elemOf(t *ir.Type) *ir.Type {
	if t == nil {
		return nil
	}
	return t.Elem
}

// side returns a value as one side of a delta.
func side(t *ir.Type, v ir.Value) *ir.Value { return new(inspect.WithoutUnset(t, v)) }
