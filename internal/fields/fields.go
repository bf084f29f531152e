// Package fields shapes the JSON objects that services take and give.
package fields

import (
	"maps"
	"slices"

	"github.com/hotc-project/hotc/ir"
)

// A Map is an object under construction. A null in it is sent as null.
type Map map[string]ir.Value

// Of returns the entries of a map that are not null.
func Of(v ir.Value) Map {
	m := Map{}
	for _, e := range v.Entries() {
		m.Set(e.Key, e.Value)
	}
	return m
}

// Pick returns the named entries of a map, with null for those that it lacks.
func Pick(v ir.Value, keys ...string) Map {
	m := Map{}
	for _, key := range keys {
		m[key] = v.Get(key)
	}
	return m
}

// Only returns those of the named entries that a map has.
func Only(v ir.Value, keys ...string) Map {
	m := Map{}
	for _, key := range keys {
		if value, ok := v.Lookup(key); ok {
			m[key] = value
		}
	}
	return m
}

// Set adds a field, unless the value is null.
func (m Map) Set(key string, v ir.Value) {
	if !v.IsNull() {
		m[key] = v
	}
}

// SetFilled adds a field, unless the value is null, empty, zero or false.
func (m Map) SetFilled(key string, v ir.Value) {
	if v.Truthy() {
		m[key] = v
	}
}

// Take removes a field, and returns it or null.
func (m Map) Take(key string) ir.Value {
	defer delete(m, key)
	return m[key]
}

// Drop removes fields.
func (m Map) Drop(keys ...string) {
	for _, key := range keys {
		delete(m, key)
	}
}

// Value returns the object, with its keys in order.
func (m Map) Value() ir.Value {
	entries := make([]ir.Entry, 0, len(m))
	for _, key := range slices.Sorted(maps.Keys(m)) {
		entries = append(entries, ir.Entry{Key: key, Value: m[key]})
	}
	return ir.Map(entries...)
}

// Onto returns a map with the fields set in it.
func (m Map) Onto(v ir.Value) ir.Value { return v.WithAll(m.Value().Entries()) }

// In returns the object wrapped in another, as most requests have it.
func (m Map) In(key string) ir.Value { return Wrap(key, m.Value()) }

// Wrap returns an object with one field.
func Wrap(key string, v ir.Value) ir.Value { return ir.Map(ir.Entry{Key: key, Value: v}) }

// Compact returns a map without its nulls.
func Compact(v ir.Value) ir.Value { return Of(v).Value() }

// Texts returns the items of a list as text.
func Texts(list ir.Value) []string {
	texts := make([]string, list.Len())
	for i, item := range list.Items() {
		texts[i] = item.PythonText()
	}
	return texts
}

// Strings returns a list of strings.
func Strings(texts ...string) ir.Value {
	items := make([]ir.Value, len(texts))
	for i, text := range texts {
		items[i] = ir.String(text)
	}
	return ir.List(items...)
}

// First returns the first item, or null.
func First(items []ir.Value) ir.Value {
	if len(items) == 0 {
		return ir.Null()
	}
	return items[0]
}

// Where returns the items that pass the test.
func Where(items []ir.Value, test func(ir.Value) bool) []ir.Value {
	return slices.DeleteFunc(slices.Clone(items), func(item ir.Value) bool { return !test(item) })
}

// Has returns a test for objects whose field is the text.
func Has(key, text string) func(ir.Value) bool {
	return func(item ir.Value) bool { return item.Get(key).Text() == text }
}

// ID returns an object's id.
func ID(object ir.Value) string { return object.Get("id").Text() }

// IDs returns the id of each object.
func IDs(objects []ir.Value) []string {
	ids := make([]string, len(objects))
	for i, object := range objects {
		ids[i] = ID(object)
	}
	return ids
}

// Added returns the objects of a later listing whose ids an earlier one lacks.
func Added(earlier, later []ir.Value) []ir.Value {
	return Where(later, func(object ir.Value) bool { return !slices.ContainsFunc(earlier, Has("id", ID(object))) })
}

// Covers reports whether what a service shows is what was asked for. The
// service may add fields to objects, reorder lists and turn text into numbers.
func Covers(actual, wanted ir.Value) bool {
	switch wanted.Kind() {
	case ir.MapKind:
		return !slices.ContainsFunc(wanted.Entries(), func(e ir.Entry) bool { return !Covers(actual.Get(e.Key), e.Value) })
	case ir.ListKind:
		return actual.Len() == wanted.Len() && !slices.ContainsFunc(wanted.Items(), func(w ir.Value) bool {
			return !slices.ContainsFunc(actual.Items(), func(a ir.Value) bool { return Covers(a, w) })
		})
	default:
		return actual.PythonText() == wanted.PythonText()
	}
}

// Differing returns, in order, the wanted fields that an object does not have.
func Differing(actual ir.Value, wanted Map) []string {
	var keys []string
	for _, e := range wanted.Value().Entries() {
		if !Covers(actual.Get(e.Key), e.Value) {
			keys = append(keys, e.Key)
		}
	}
	return keys
}

// By groups objects by the text of a field.
func By(key string, objects []ir.Value) map[string][]ir.Value {
	groups := map[string][]ir.Value{}
	for _, object := range objects {
		groups[object.Get(key).Text()] = append(groups[object.Get(key).Text()], object)
	}
	return groups
}
