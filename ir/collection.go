package ir

import (
	"iter"
	"slices"
)

const (
	// indexedMapSize is where a hash lookup starts to beat a scan.
	indexedMapSize = 32
	// maxSize keeps Size from overflowing on values that share their parts.
	maxSize = 1 << 30
)

// An Entry is a key of a map with its value.
type Entry struct {
	Key   string
	Value Value
}

// List returns a list. It keeps the slice, which must not change afterwards.
func List(items ...Value) Value {
	v := Value{kind: ListKind, body: &body{items: items}}
	for _, item := range items {
		v.absorb(item, 0)
	}
	return v
}

var noEntries = &body{}

// Map returns a map that keeps the order of its keys. As in Python, a repeated
// key keeps its first place and takes its last value. Map takes over the slice.
func Map(entries ...Entry) Value {
	if entries == nil {
		return Value{kind: MapKind, body: noEntries}
	}
	b := &body{entries: entries[:0]}
	if len(entries) > indexedMapSize {
		b.index = make(map[string]int, len(entries))
	}
	for _, e := range entries {
		if i := b.find(e.Key); i >= 0 {
			b.entries[i].Value = e.Value
			continue
		}
		if b.index != nil {
			b.index[e.Key] = len(b.entries)
		}
		b.entries = append(b.entries, e)
	}
	v := Value{kind: MapKind, body: b}
	for _, e := range b.entries {
		v.absorb(e.Value, len(e.Key))
	}
	return v
}

func (v *Value) absorb(child Value, keySize int) {
	v.traits |= child.traits &^ allSecret
	v.files |= child.files
	v.bits = min(v.bits+uint64(child.Size()+keySize), maxSize)
}

func (b *body) find(key string) int {
	if b.index == nil {
		for i := range b.entries {
			if b.entries[i].Key == key {
				return i
			}
		}
		return -1
	}
	if i, ok := b.index[key]; ok {
		return i
	}
	return -1
}

// Items returns a list's items, which must not be changed.
func (v Value) Items() []Value {
	if v.kind != ListKind {
		return nil
	}
	return slices.Clip(v.body.items)
}

// Entries returns a map's entries in order, which must not be changed.
func (v Value) Entries() []Entry {
	if v.kind != MapKind {
		return nil
	}
	return slices.Clip(v.body.entries)
}

// Keys returns a map's keys in order.
func (v Value) Keys() []string {
	keys := make([]string, len(v.Entries()))
	for i, e := range v.Entries() {
		keys[i] = e.Key
	}
	return keys
}

// Len returns the number of a list's items or a map's entries.
func (v Value) Len() int { return len(v.Items()) + len(v.Entries()) }

// Lookup returns a map's value for the key, and whether it has the key.
func (v Value) Lookup(key string) (Value, bool) {
	if v.kind == MapKind {
		if i := v.body.find(key); i >= 0 {
			return v.body.entries[i].Value, true
		}
	}
	return Value{}, false
}

// Get follows keys through nested maps. It gives null for a missing key, and
// an unknown for whatever lies inside a hole.
func (v Value) Get(keys ...string) Value {
	for _, key := range keys {
		if v.IsHole() {
			return Derived(AnyType.Plain(), v)
		}
		v, _ = v.Lookup(key)
	}
	return v
}

// With returns the map with the key set.
func (v Value) With(key string, value Value) Value { return v.WithAll([]Entry{{key, value}}) }

// WithAll is With for any number of keys, and copies the map only once.
func (v Value) WithAll(entries []Entry) Value {
	if len(entries) == 0 {
		return v
	}
	return Map(slices.Concat(v.Entries(), entries)...).Like(v)
}

// Without returns the map with the key removed.
func (v Value) Without(key string) Value {
	return Map(slices.DeleteFunc(slices.Clone(v.Entries()), func(e Entry) bool { return e.Key == key })...).Like(v)
}

// MapChildren returns v with f applied to each item or entry value. Any other
// kind of value is returned as it is.
func (v Value) MapChildren(f func(Value) Value) Value {
	items, newItems := changed(v.Items(), f)
	entries, newEntries := changed(v.Entries(), func(e Entry) Entry { return Entry{e.Key, f(e.Value)} })
	switch {
	case newItems:
		return List(items...).Like(v)
	case newEntries:
		mapped := Value{kind: MapKind, body: &body{entries: entries, index: v.body.index}}
		for _, e := range entries {
			mapped.absorb(e.Value, len(e.Key))
		}
		return mapped.Like(v)
	}
	return v
}

// changed returns f of each item, and whether any differs. If none does, it makes no copy.
func changed[T comparable](items []T, f func(T) T) (results []T, differs bool) {
	results = items
	for i, item := range items {
		if result := f(item); result != item {
			if !differs {
				results, differs = slices.Clone(items), true
			}
			results[i] = result
		}
	}
	return results, differs
}

// Scalars yields the values in v, at any depth, that are neither lists nor maps.
func (v Value) Scalars() iter.Seq[Value] {
	return func(yield func(Value) bool) { v.eachScalar(yield) }
}

func (v Value) eachScalar(yield func(Value) bool) bool {
	switch v.kind {
	case ListKind:
		return !slices.ContainsFunc(v.Items(), func(item Value) bool { return !item.eachScalar(yield) })
	case MapKind:
		return !slices.ContainsFunc(v.Entries(), func(e Entry) bool { return !e.Value.eachScalar(yield) })
	}
	return yield(v)
}
