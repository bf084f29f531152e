package function

import (
	"cmp"

	"github.com/hotc-project/hotc/internal/python"
	"github.com/hotc-project/hotc/ir"
)

// MapMerge lays maps over each other.
var MapMerge = define(Function{
	Names: []string{"map_merge"}, Usage: "[map, map, ...]", Result: ir.MapType,
	Doc:    "Several maps as one. A later key wins, and nested maps are not merged.",
	Passes: true, run: mapMerge,
})

func mapMerge(a arg) (ir.Value, *Fault) {
	// Python loops over an empty string as happily as over an empty list.
	if !mayBe(a.Value, aString) || python.Truth(a.Value) == ir.Yes {
		if fault := a.want("the arguments", aList); fault != nil {
			return fail(fault)
		}
	}
	count := 0
	for _, m := range a.Items() {
		count += m.Len()
	}
	entries := make([]ir.Entry, 0, min(count, maxItems))
	open, secretKeys := a.IsHole(), false
	for i, m := range a.Items() {
		if fault := a.item(i).want("each argument", aMap|aNull); fault != nil {
			return fail(fault)
		}
		if len(entries)+m.Len() > maxItems {
			return fail(a.tooLarge())
		}
		entries = append(entries, m.Entries()...)
		open, secretKeys = open || m.IsHole(), secretKeys || m.IsWhollySecret() && m.Len() > 0
	}
	if open {
		return unknown(ir.MapType, a.Value), nil
	}
	return ir.Map(entries...).SecretIf(secretKeys), nil
}

var _ = define(Function{
	Names: []string{"map_replace"}, Usage: "[map, {keys: {old: new}, values: {old: new}}]", Result: ir.MapType,
	Doc:    "A map with some keys or values exchanged.",
	Passes: true, run: mapReplace,
})

func mapReplace(a arg) (ir.Value, *Fault) {
	if fault := a.want("the arguments", aList); fault != nil || a.IsHole() {
		return unknown(ir.MapType, a.Value), fault
	}
	input, changes := a.item(0), a.item(1)
	keys, values := changes.field("keys"), changes.field("values")
	if fault := cmp.Or(
		checkPair(a), input.want("the first argument", aMap|aNull), changes.want("the second argument", aMap|aNull),
		changes.wantOnly("keys", "values"), keys.want("keys", aMap|aNull), values.want("values", aMap|aNull),
	); fault != nil {
		return fail(fault)
	}
	names, fault := renamed(input, keys)
	if fault != nil || input.IsHole() || !names.IsKnown() {
		return unknown(ir.MapType, a.Value), fault
	}
	anyValue := unknown(ir.AnyType, values.Value)
	entries := make([]ir.Entry, input.Len())
	for i, e := range input.Entries() {
		entries[i] = ir.Entry{Key: keyText(names.Items()[i]), Value: replaced(e.Value, values.Value, anyValue)}
	}
	return ir.Map(entries...).SecretIf(names.IsSecret()), nil
}

// renamed returns the list of input's keys, each under its new name.
func renamed(input, keys arg) (ir.Value, *Fault) {
	if keys.IsHole() && input.Len() > 0 {
		return keys.Value, nil
	}
	names, taken := make([]ir.Value, input.Len()), newSet()
	for i, e := range input.Entries() {
		name := keys.field(e.Key)
		switch {
		case name.IsNull() || name.Kind() == ir.StringKind && name.Text() == e.Key:
			names[i] = input.key(e.Key)
			continue
		case !mayBe(name.Value, aScalar):
			return fail(name.want("a new key", aString))
		case name.Kind() == ir.StringKind && input.has(name.Text()), name.IsKnown() && taken.has(name.Value) == ir.Yes:
			return fail(name.faultf("%s cannot rename %s to %s: that key is taken", name.fn, input.key(e.Key), name.Value).
				helpf("choose a name that the map does not have, before or after the renaming"))
		}
		names[i] = name.SecretIf(input.IsWhollySecret())
		taken.add(name.Value)
	}
	return ir.List(names...), nil
}

// keyText gives a key that is no string the name that it has once written as JSON.
func keyText(key ir.Value) string {
	if key.Kind() == ir.StringKind {
		return key.Text()
	}
	return key.PythonJSON()
}

// replaced looks v up in values. Keys are strings, so only a string can match.
func replaced(v, values, anyValue ir.Value) ir.Value {
	switch {
	case python.Truth(values) == ir.No || v.Kind() == ir.ReferenceKind || !mayBe(v, aString) && !isGuess(v):
		return v
	case v.IsHole() || values.IsHole():
		return unknown(ir.AnyType, v, anyValue).Like(v)
	}
	if replacement, ok := values.Lookup(v.Text()); ok {
		return replacement.SecretIf(v.IsSecret())
	}
	return v
}
